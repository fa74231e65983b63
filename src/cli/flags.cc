#include "cli/flags.h"

#include <CLI/CLI.hpp>

#include "base/bytes.h"
#include "base/config_files.h"
#include "base/security_settings.h"
#include "base/text.h"

namespace kasatka {
namespace {

auto AdderOf(CLI::App& command) {
  return [&command](const char* flag, const char* type, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type);
  };
}

// For a flag that takes a size, such as 64M.
CLI::Validator SizeBetween(int64_t least, int64_t most) {
  const auto to_bytes = [=](std::string& text) -> std::string {
    const int64_t bytes = ParseByteSize(text).value_or(0);
    text = std::to_string(bytes);
    if (bytes >= least && bytes <= most) return "";
    return fmt::format("it must be a size from {} to {}", FormatByteSize(least), FormatByteSize(most));
  };
  return {to_bytes, ""};
}

void AddFileFlags(CLI::App& command, std::string& format, std::string& temp_folder) {
  command.add_option("--format", format, "csv, tsv or jsonl; by default as the file's name ends")->type_name("NAME");
  command.add_option("--temp-dir", temp_folder, "For temporary files; by default $TMPDIR or /var/tmp")
      ->type_name("DIR");
}

}  // namespace

void CommonFlags::AddTo(CLI::App& command) {
  command.add_option("--conf", files, "Read settings from a file in the format of hbase-site.xml")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("-D", assignments, "Set one setting, over any file")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--port-offset", port_offset, "Add this to every default port")->type_name("N");
}

StatusOr<CommonOptions> CommonFlags::Read(bool is_client) const {
  CommonOptions options{.port_offset = port_offset};
  RETURN_IF_ERROR(ReadConfigFiles(files, options.config));
  for (const std::string& assignment : assignments) {
    if (const std::string key = assignment.substr(0, assignment.find('=')); IsSecret(key)) {
      return Error(Code::kInvalidArgument, "every user can see -D {}; put it in a file, and give that with --conf",
                   Printable(key));
    }
    RETURN_IF_ERROR(AddConfigAssignment(assignment, options.config));
  }
  ASSIGN_OR_RETURN(options.settings, is_client ? Settings::ParseForClient(options.config, port_offset)
                                               : Settings::Parse(options.config, port_offset));
  return options;
}

std::vector<std::string> CommonFlags::Words() const {
  std::vector<std::string> words;
  for (const std::string& file : files) words.insert(words.end(), {"--conf", file});
  for (const std::string& assignment : assignments) words.insert(words.end(), {"-D", assignment});
  if (port_offset != 0) words.insert(words.end(), {"--port-offset", std::to_string(port_offset)});
  return words;
}

void AddServerFlags(CLI::App& command, ServerOptions& options) {
  command.add_option("--bind", options.bind, "The address to listen on")->type_name("ADDRESS")->capture_default_str();
  command.add_option("--advertise", options.advertise, "The address that clients are sent to")
      ->type_name("HOST[:PORT]")
      ->take_last();  // A container's arguments follow those of its entry point.
  command.add_option("--memory", options.memory, "All that the server may use; by default a quarter of the machine's")
      ->type_name("SIZE");
  command.add_flag("--insecure", options.insecure, "Allow an address that others can reach, with no authentication");
}

void AddImportFlags(CLI::App& command, transfer::ImportOptions& options) {
  const auto add = AdderOf(command);
  add("table", "TABLE", options.table, "The table")->required();
  add("files", "FILE", options.paths, "The files, or - for standard input")->required();
  AddFileFlags(command, options.format, options.temp_folder);
  add("--key", "NAME", options.key, "The column that holds the row key; by default the first");
  add("--family", "NAME", options.family, "The family for names that have none; by default the only one, or f");
  add("--columns", "LIST", options.columns, "In place of a header, as in HBASE_ROW_KEY,HBASE_TS_KEY,f:a,f:b");
  add("--separator", "BYTE", options.separator, "Between fields; by default the header's");
  CLI::Option* no_quotes = command.add_flag("--no-quotes", options.no_quotes, "Take quotes as ordinary text");
  command.add_flag("--quotes", options.quotes, "Trust quotes even around lines that look like rows")
      ->excludes(no_quotes);
  add("--skip", "N", options.skip_lines, "Pass over this many lines at the top of each file");
  command.add_flag("--keep-last", options.keep_last, "Of lines with one key, take the last instead of refusing");
  command.add_flag("--overwrite", options.overwrite, "Allow rows that the table already has");
  command.add_flag("--allow-hidden", options.allow_hidden, "Allow cells whose timestamps keep them from being read");
  command.add_flag("--dry-run", options.dry_run, "Check everything, and write nothing");
  CLI::Option* create = command.add_flag("--create", options.create, "Create the table if it is missing");
  add("--regions", "N", options.regions, "Split the new table into this many; by default by the data's size")
      ->check(CLI::Range(1, 10'000).description(""))
      ->needs(create);
  add("--salt", "N", options.salt_buckets, "Spread the new table's keys over this many buckets")->needs(create);
  CLI::Option* bulk = command.add_flag("--bulk", options.bulk, "Write HFiles and load them, instead of sending puts");
  add("--staging", "URL", options.staging, "A folder for those files that the servers can read, local or on HDFS")
      ->needs(bulk);
  add("--memory", "SIZE", options.sort_bytes, "For sorting; by default 32M")
      ->transform(SizeBetween(4 * kKiB, 4 * kGiB));
  add("--max-row", "SIZE", options.max_row_bytes, "The limit on a line and on a row; by default 64M")
      ->transform(SizeBetween(kKiB, 512 * kMiB));
}

void AddExportFlags(CLI::App& command, transfer::ExportOptions& options) {
  const auto add = AdderOf(command);
  add("table", "TABLE", options.table, "The table")->required();
  add("file", "FILE", options.path, "The file; by default standard output");
  AddFileFlags(command, options.format, options.temp_folder);
  add("--columns", "LIST", options.columns, "Only these families and columns, as in f,g:a")
      ->delimiter(',')
      ->allow_extra_args(false);
  CLI::Option* start = add("--start", "KEY", options.start, "The first row");
  CLI::Option* stop = add("--stop", "KEY", options.stop, "The row before which to stop");
  add("--prefix", "KEY", options.prefix, "Only the rows that start with this")->excludes(start)->excludes(stop);
  add("--filter", "TEXT", options.filter, "A filter, in HBase's filter language");
  add("--limit", "N", options.limit, "The most rows")->check(CLI::Range(1, INT32_MAX).description(""));
  command.add_flag("--timestamps", options.timestamps, "Write timestamps, with a line for each that a row has");
  add("--versions", "N|all", options.versions, "This many of each column, with their timestamps");
  add("--since", "MILLIS", options.since_millis, "Only cells with this timestamp or a later one");
  add("--until", "MILLIS", options.until_millis, "Only cells with an earlier timestamp than this");
}

CLI::Option* AddCompareFlags(CLI::App& command, std::string& other_cluster, compare::Options& options) {
  CLI::Option* against =
      command.add_option("--against", other_cluster, "Compare the table with that at HOSTS:PORT[:/ZNODE], or FILE.xml")
          ->type_name("CLUSTER");
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->needs(against);
  };
  against->needs(add("table", "TABLE", options.scope.table, "The table to compare"));
  add("--against-table", "TABLE", options.other_table, "Its name there, if that differs");
  add("--columns", "LIST", options.scope.columns, "Only these families and columns, as in f,g:a")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--start", "KEY", options.scope.start, "The first row");
  add("--stop", "KEY", options.scope.stop, "The row before which to stop");
  add("--since", "MILLIS", options.scope.since_millis, "Only cells with this timestamp or a later one");
  add("--until", "MILLIS", options.scope.until_millis, "Pass over columns that have this timestamp or a later one");
  add("--recheck", "SECONDS", options.recheck_seconds, "Give a row that differs this long to become the same")
      ->check(CLI::Range(0, 86'400).description(""));
  add("--show", "N", options.rows_to_show, "Describe this many of the rows that differ; by default 100")
      ->check(CLI::NonNegativeNumber.description(""));
  add("--threads", "N", options.threads, "Compare this many regions at once; by default 8")
      ->check(CLI::Range(1, 256).description(""));
  return against;
}

void AddBenchFlags(CLI::App& command, bench::BenchOptions& options) {
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->capture_default_str();
  };
  const auto count = [&](const char* flag, auto& value, int64_t most, const char* help) {
    return add(flag, "N", value, help)->check(CLI::Range(int64_t{1}, most).description(""));
  };
  add("steps", "STEP", options.steps, "create, load, flush, compact, drop, a workload, or a mix such as get:95,put:5");
  add("--table", "TABLE", options.table, "Its own table, which a load creates");
  command.add_flag("--keep", options.keep, "Do not drop a table that this run has created");
  count("--rows", options.shape.rows, 2'000'000'000, "In the table");
  count("--columns", options.shape.columns, 1'000'000, "In a row");
  add("--value-size", "SIZE", options.shape.value_bytes, "Of a cell")->transform(SizeBetween(1, 8 * kMiB));
  count("--versions", options.shape.versions, 1000, "Of a column");
  add("--deleted", "PERCENT", options.shape.deleted_percent, "Of the rows, which the load deletes again")
      ->check(CLI::Range(0, 99).description(""));
  add("--values", "FILE", options.shape.values_file, "Cut the values from this, instead of from random bytes");
  add("--seed", "N", options.shape.seed, "Of the values");
  CLI::Option* regions = count("--regions", options.regions, 100'000, "Of a new table");
  add("--salt", "N", options.salt_buckets, "Spread a new table's keys over this many buckets")->excludes(regions);
  add("--family", "KEY=VALUE", options.family_attributes, "For a new table's family, such as COMPRESSION=ZSTD")
      ->default_str("")
      ->allow_extra_args(false);
  add("--seconds", "S", options.pace.seconds, "Of each workload")->check(CLI::Range(0.0, 1e6).description(""));
  count("--in-flight", options.pace.in_flight, 100'000, "Calls under way at once");
  count("--connections", options.connections, 1000, "To each server");
  add("--rate", "N", options.pace.calls_per_second, "Calls a second; by default as many as the servers take")
      ->default_str("")
      ->check(CLI::Range(0.001, 1e9).description(""));
  count("--batch", options.manner.batch, 10'000, "Rows in a get or a put")->default_str("");
  count("--length", options.manner.length, INT32_MAX, "Rows in a scan, or columns in a slice");
  command.add_flag("--zipfian", options.manner.zipfian, "Give a few rows most of the calls");
  command.add_flag("--json", options.json, "Print a line of JSON for each step");
  command.footer(fmt::format("The workloads are {}.", bench::WorkloadNames()));
}

void AddCopyFlags(CLI::App& command, migration::CopyOptions& options, const char* from_help, const char* to_help) {
  command.add_option("--from", options.from, from_help)->type_name("DIR_OR_URL");
  command.add_option("--to", options.to, to_help)->type_name("DIR_OR_URL");
  command.add_flag("--dry-run", options.dry_run, "Check everything, and write nothing");
  command.add_flag("--no-verify", options.no_verify, "Do not read every block to look for damage");
}

void AddMigrateFlags(CLI::App& command, migration::MigrateOptions& options) {
  AddCopyFlags(command, options, "The root directory of a stopped HBase, which is only read; required",
               "An empty folder, which is made if missing; required");
  command.add_flag("--copy", options.never_link, "Copy even the files that could be hard links");
  command.add_option("--skip-table", options.skipped_tables, "Leave this table behind")->type_name("TABLE");
  command.add_option("--skip-snapshot", options.skipped_snapshots, "Leave this snapshot behind")->type_name("NAME");
}

}  // namespace kasatka
