#include "shell/query_syntax.h"

#include <algorithm>

#include "filter/language.h"

namespace kasatka::shell {
namespace {

// HBase's shell reads "f:q:toInt" as a column and a way to show it. Taken as a qualifier, it would find nothing.
Status RefuseFormatter(std::string_view qualifier) {
  for (const std::string_view formatter : {":toInt", ":toLong", ":toShort", ":toDouble", ":toFloat", ":toBoolean",
                                           ":toBigDecimal", ":toHex", ":toString", ":toStringBinary"}) {
    if (qualifier.ends_with(formatter))
      return Error(Code::kUnsupported, "the formatter {} is not supported", formatter);
  }
  return {};
}

Status ReadTimeRange(const Value& range, TimeRange& out) {
  if (!range.is_list() || range.items.size() != 2) {
    return Error(Code::kInvalidArgument, "TIMERANGE is written as [from, to], not {}", Printable(range.text));
  }
  ASSIGN_OR_RETURN(out.min, ToInteger(range.items[0], "the start of TIMERANGE", 0, INT64_MAX));
  ASSIGN_OR_RETURN(out.max, ToInteger(range.items[1], "the end of TIMERANGE", out.min, INT64_MAX));
  return {};
}

std::string ReadBound(Options& options, std::string_view key) {
  std::string row = options.Text(key).value_or("");
  if (row.size() > kMaxRowLength) options.Check(Error(Code::kInvalidArgument, "{} is longer than any row key", key));
  return row;
}

}  // namespace

Column::Column(std::string_view text) : family(text.substr(0, text.find(':'))) {
  if (family.size() < text.size()) qualifier = text.substr(family.size() + 1);
}

Status AddColumns(const Value& columns, Query& query) {
  for (const Value& name : columns.AsList()) {
    if (name.is_nil()) continue;
    if (name.is_hash()) return Error(Code::kInvalidArgument, "with options, name the columns in COLUMNS => [...]");
    const Column column(name.text);
    RETURN_IF_ERROR(RefuseFormatter(column.qualifier.value_or("")));
    const auto found = std::ranges::find(query.columns, column.family, &FamilyColumns::family);
    const bool has_whole_family = found != query.columns.end() && found->qualifiers.empty();
    FamilyColumns& family = found != query.columns.end() ? *found : query.columns.emplace_back();
    family.family = column.family;
    if (!column.qualifier) {
      family.qualifiers.clear();
    } else if (!has_whole_family) {
      family.qualifiers.emplace_back(*column.qualifier);
    }
  }
  return {};
}

void ReadCellOptions(Options& options, Query& query) {
  for (const std::string_view key : {"COLUMN", "COLUMNS"}) {
    if (const Value* columns = options.Find(key)) options.Check(AddColumns(*columns, query));
  }
  query.max_versions = options.Integer("VERSIONS", 1, INT32_MAX).value_or(1);
  const std::optional<int64_t> timestamp = options.Integer("TIMESTAMP", 0, INT64_MAX - 1);
  if (timestamp) query.time_range = {*timestamp, *timestamp + 1};
  if (const Value* range = options.Find("TIMERANGE")) {
    if (timestamp) options.Check(Error(Code::kInvalidArgument, "give either TIMESTAMP or TIMERANGE"));
    options.Check(ReadTimeRange(*range, query.time_range));
  }
  if (const std::optional<std::string> text = options.Text("FILTER")) {
    StatusOr<SerializedObject> filter = ParseFilterString(*text);
    if (options.Check(filter.status())) query.filter = *std::move(filter);
  }
}

void ReadRowOptions(Options& options, Query& query, client::ScanOptions& scan) {
  query.start_row = ReadBound(options, "STARTROW");
  query.stop_row = ReadBound(options, "STOPROW");
  query.include_stop_row = !query.stop_row.empty() && query.stop_row == query.start_row;  // As in HBase's shell.
  query.reversed = options.Boolean("REVERSED").value_or(false);
  if (const std::string prefix = ReadBound(options, "ROWPREFIXFILTER"); !prefix.empty()) {
    if (!query.start_row.empty() || !query.stop_row.empty()) {
      options.Check(Error(Code::kInvalidArgument, "give either ROWPREFIXFILTER or STARTROW and STOPROW"));
    }
    client::SelectRowPrefix(prefix, query);
  }
  scan.limit = std::max<int64_t>(options.Integer("LIMIT", -1, INT32_MAX).value_or(0), 0);
  scan.rows_per_call = options.Integer("CACHE", 1, INT32_MAX).value_or(scan.rows_per_call);
  query.cache_blocks = options.Boolean("CACHE_BLOCKS").value_or(query.cache_blocks);
}

}  // namespace kasatka::shell
