#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "base/version.h"
#include "cli/allocator.h"
#include "cli/flags.h"
#include "cli/hbase_link.h"
#include "tools/hfile_tool.h"
#include "tools/migration/copy_snapshot.h"

namespace kasatka {
namespace {

int Main(int argc, char** argv) {
  CLI::App app("A wide-column database that replaces Apache HBase.", "kasatka");
  app.set_version_flag("--version", fmt::format("kasatka {}", Version()));
  // No option is marked as required, since CLI11 would report that in place of the word that was mistyped.
  app.require_subcommand(0, 1);
  CommonFlags flags;

  ServerOptions server_options{.argv = argv};
  CLI::App& serve = *app.add_subcommand("serve", "Serve a folder of the local disk, all in one process");
  serve.add_option("--data", server_options.data, "The folder, which is made if missing")->type_name("DIR");
  serve.add_flag("--throwaway", server_options.throwaway,
                 "For tests: use free ports and a temporary folder, and end with the parent process");
  CLI::App& master = *app.add_subcommand("master", "Be a cluster's master, or stand by for it");
  CLI::App& region_server = *app.add_subcommand("regionserver", "Be one of a cluster's region servers");
  for (CLI::App* server : {&serve, &master, &region_server}) {
    AddServerFlags(*server, server_options);
    flags.AddTo(*server);
  }

  ShellOptions shell_options;
  CLI::App& shell = *app.add_subcommand("shell", "Run commands in the language of HBase's shell");
  shell.add_flag("-n,--noninteractive", shell_options.non_interactive,
                 "Stop at the first error, and at the end of the script");
  shell.add_option("script", shell_options.script, "A file of commands")->type_name("FILE");
  shell.add_option("arguments", shell_options.arguments,
                   "The script's ARGV; write -- before any that starts with a dash");
  shell.add_flag("-d,--debug,-r,--return-values,--top-level-defs")->group("");  // HBase's, which change nothing here.
  flags.AddTo(shell);

  transfer::ImportOptions import_options;
  CLI::App& importer = *app.add_subcommand("import", "Read CSV, TSV or JSON Lines into a table");
  AddImportFlags(importer, import_options);
  flags.AddTo(importer);

  transfer::ExportOptions export_options;
  CLI::App& exporter = *app.add_subcommand("export", "Write a table as CSV, TSV or JSON Lines");
  AddExportFlags(exporter, export_options);
  flags.AddTo(exporter);

  CheckOptions check_options{.argv = argv};
  CLI::App& check =
      *app.add_subcommand("check", "Check the regions, catalog and files, or compare a table on two clusters");
  CLI::Option* repair =
      check.add_flag("--repair", check_options.repair, "With every server stopped, rebuild a lost catalog");
  check.add_option("--data", check_options.data, "The folder to repair, unless it is a cluster's")
      ->type_name("DIR")
      ->needs(repair);
  std::string other_cluster;
  compare::Options compare_options;
  const CLI::Option& against = *AddCompareFlags(check, other_cluster, compare_options)->excludes(repair);
  check.footer("It exits with 0 if all is well, 1 if it finds a problem or a difference, and 2 if it cannot check.");
  flags.AddTo(check);

  AdviseOptions advise_options;
  CLI::App& advise = *app.add_subcommand("advise", "Measure how tables are designed and used, and say what to fix");
  advise.add_option("table", advise_options.table, "The table; by default all, and the servers")->type_name("TABLE");
  advise.add_flag("--json", advise_options.json, "Print the report as JSON");
  advise.footer("It exits with 0 if it finds nothing to fix, 1 if it finds something, and 2 if it cannot check.");
  flags.AddTo(advise);

  migration::MigrateOptions migrate_options;
  CLI::App& migrate = *app.add_subcommand("migrate", "Make a data directory from a stopped HBase's root directory");
  AddMigrateFlags(migrate, migrate_options);
  flags.AddTo(migrate);

  migration::CopySnapshotOptions copy_options;
  CLI::App& copy = *app.add_subcommand("copy-snapshot", "Copy a snapshot to or from a backup, a server or HBase");
  copy.add_option("snapshot", copy_options.name, "The snapshot")->type_name("NAME")->required();
  AddCopyFlags(copy, copy_options, "The root directory or backup folder that has it; required",
               "A root directory or a backup folder, which is made if missing; required");
  flags.AddTo(copy);

  bench::BenchOptions bench_options;
  CLI::App& bencher = *app.add_subcommand("bench", "Put load on Kasatka or HBase, check the answers and time them");
  AddBenchFlags(bencher, bench_options);
  flags.AddTo(bencher);

  HFileToolOptions hfile_options;
  CLI::App& hfile = *app.add_subcommand("hfile", "Print or verify an HFile");
  hfile.add_option("file", hfile_options.path, "The file, on the local disk")->type_name("FILE")->required();
  hfile.add_flag("-m,--meta", hfile_options.metadata, "Print what it says of itself, as with no other flag");
  hfile.add_flag("-s,--stats", hfile_options.statistics, "Print the sizes of its rows and cells");
  hfile.add_flag("-p,--cells", hfile_options.cells, "Print every cell");
  hfile.add_flag("-k,--verify", hfile_options.verify, "Check its checksums, order, index and Bloom filter");
  flags.AddTo(hfile);

  const CLI::App& settings = *app.add_subcommand("settings", "List the settings, in Markdown");

  CLI11_PARSE(app, argc, argv);
  if (app.get_subcommands().empty()) return app.exit(CLI::RequiredError::Subcommand(1));
  const bool reads_files = migrate.parsed() || copy.parsed();  // These may be given HBase's own settings.
  const StatusOr<CommonOptions> common =
      flags.Read(reads_files || advise.parsed() || shell.parsed() || importer.parsed() || exporter.parsed() ||
                 bencher.parsed() || against.count() > 0);
  const bool is_check = check.parsed() || advise.parsed();
  if (!common.ok()) return is_check ? ExitStatusOfCheck(common.status()) : ExitStatusOf(common.status());
  if (hfile.parsed()) return ExitStatusOf(RunHFileTool(hfile_options));
  if (settings.parsed()) {
    fmt::print("{}", SettingsManual());
    return 0;
  }
  migrate_options.assignments = copy_options.assignments = flags.assignments;
  if (migrate.parsed()) return ExitStatusOf(migration::Migrate(migrate_options, common->config));
  if (copy.parsed()) return ExitStatusOf(migration::CopySnapshot(copy_options, common->config));
  if (importer.parsed()) return RunImport(*common, import_options);
  if (exporter.parsed()) return RunExport(*common, export_options);
  if (against.count() > 0) return RunCompare(*common, other_cluster, compare_options);
  if (bencher.parsed()) return RunBench(*common, bench_options);
  if (check.parsed()) return RunCheck(*common, check_options);
  advise_options.flags = flags.Words();
  if (advise.parsed()) return RunAdvise(*common, advise_options);
  if (serve.parsed()) return RunServer(ServerKind::kStandalone, *common, server_options);
  if (master.parsed()) return RunServer(ServerKind::kMaster, *common, server_options);
  if (region_server.parsed()) return RunServer(ServerKind::kRegionServer, *common, server_options);
  return RunShell(*common, shell_options);
}

int MainAsHBase(int argc, char** argv) {
  StatusOr<std::vector<std::string>> arguments = TranslateHBaseArguments({argv + 1, argv + argc});
  if (!arguments.ok()) return ExitStatusOf(arguments.status());
  std::vector<char*> pointers = {argv[0]};
  for (std::string& argument : *arguments) pointers.push_back(argument.data());
  return Main(static_cast<int>(pointers.size()), pointers.data());
}

}  // namespace

int ExitStatusOf(const Status& status) {
  if (status.ok()) return 0;
  fmt::print(stderr, "kasatka: {}\n", status.message());
  return 1;
}

}  // namespace kasatka

int main(int argc, char** argv) {
  kasatka::GrowHeapInHugePages();
  const bool is_hbase = argc > 0 && (std::string("/") + argv[0]).ends_with("/hbase");
  return is_hbase ? kasatka::MainAsHBase(argc, argv) : kasatka::Main(argc, argv);
}
