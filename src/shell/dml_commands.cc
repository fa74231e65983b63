#include <array>
#include <functional>

#include "shell/cell_format.h"
#include "shell/command.h"
#include "shell/console.h"
#include "shell/interrupt.h"
#include "shell/query_syntax.h"

namespace kasatka::shell {
namespace {

constexpr int64_t kDefaultCountInterval = 1000;

// Visits each row with its number, from 1, and gives the last number.
StatusOr<int64_t> ForEachRow(client::Scanner scanner, const std::function<Status(const client::Row&, int64_t)>& visit) {
  for (int64_t rows = 0; !Interrupted();) {
    ASSIGN_OR_RETURN(const client::Row row, scanner.Next());
    if (row.empty()) return rows;
    RETURN_IF_ERROR(visit(row, ++rows));
  }
  return Error(Code::kTimedOut, "interrupted");
}

StatusOr<int64_t> ToTimestamp(const Value& value) {
  if (value.is_nil()) return kLatestTimestamp;
  return ToInteger(value, "the timestamp", 0, INT64_MAX);
}

StatusOr<Value> Put(const Invocation& call) {
  const bool skips_timestamp = call[4].is_hash() && call[5].is_nil();
  ASSIGN_OR_RETURN(const int64_t timestamp, ToTimestamp(call[skips_timestamp ? 5 : 4]));
  const Column column(call[2].text);
  client::Put put(call[1].text);
  put.Add(column.family, column.qualifier.value_or(""), call[3].text, timestamp);

  Options options(call[skips_timestamp ? 4 : 5]);
  if (const std::optional<int64_t> ttl = options.Integer("TTL", 1, INT64_MAX)) put.set_ttl_millis(*ttl);
  RETURN_IF_ERROR(options.Finish());
  RETURN_IF_ERROR(call.table().Apply(put));
  return Value();
}

StatusOr<Value> Get(const Invocation& call) {
  const bool has_options = call[2].is_hash() && call.arguments.size() == 3;
  Options options(call[has_options ? 2 : call.arguments.size()]);
  Query query;
  ReadCellOptions(options, query);
  const CellFormat format(call.table_name, options);
  RETURN_IF_ERROR(options.Finish());
  for (const Value& columns : call.arguments.subspan(has_options ? 3 : 2)) RETURN_IF_ERROR(AddColumns(columns, query));

  ASSIGN_OR_RETURN(const client::Row row, call.table().Get(call[1].text, query));
  const Console console;
  console.Header("COLUMN", "CELL");
  for (const Cell& cell : row.cells()) console.Row(CellFormat::ColumnOf(cell), format.ContentOf(cell));
  Console::Footer(row.empty() ? 0 : 1);
  return Value();
}

StatusOr<Value> Scan(const Invocation& call) {
  Options options(call[1]);
  Query query;
  client::ScanOptions scan;
  ReadCellOptions(options, query);
  ReadRowOptions(options, query, scan);
  query.raw = options.Boolean("RAW").value_or(false);
  const CellFormat format(call.table_name, options);
  RETURN_IF_ERROR(options.Finish());

  const Console console;
  console.Header("ROW", "COLUMN+CELL");
  const auto print = [&](const client::Row& row, int64_t /*number*/) {
    const std::string key = Printable(row.key());
    for (const Cell& cell : row.cells()) {
      console.Row(key, fmt::format("column={}, {}", CellFormat::ColumnOf(cell), format.ContentOf(cell)));
    }
    return Status();
  };
  ASSIGN_OR_RETURN(const int64_t rows, ForEachRow(call.table().Scan(std::move(query), scan), print));
  Console::Footer(rows);
  return Value();
}

// One cell of each family is enough to learn a row's key.
Query KeysQuery() { return {.family_limit = 1, .cache_blocks = false}; }

StatusOr<Value> Count(const Invocation& call) {
  const bool has_only_interval = call[1].kind == Value::Kind::kInteger;
  const Value hash = has_only_interval ? Value{Value::Kind::kHash, "", {call[1]}, {"INTERVAL"}} : call[1];
  Options options(hash);
  const int64_t interval = options.Integer("INTERVAL", 1, INT64_MAX).value_or(kDefaultCountInterval);
  Query query = KeysQuery();
  client::ScanOptions scan;
  ReadCellOptions(options, query);
  ReadRowOptions(options, query, scan);
  RETURN_IF_ERROR(options.Finish());
  if (query.filter) query.family_limit.reset();  // It may need any cell to decide.

  const auto report = [interval](const client::Row& row, int64_t number) {
    if (number % interval == 0) Console::Line(fmt::format("Current count: {}, row: {}", number, Printable(row.key())));
    return Status();
  };
  ASSIGN_OR_RETURN(const int64_t rows, ForEachRow(call.table().Scan(std::move(query), scan), report));
  Console::Footer(rows);
  return Value::Integer(rows);
}

enum class Versions : bool { kOne, kAll };

client::Delete NewDelete(std::string_view row, std::string_view column_name, int64_t timestamp, Versions versions) {
  client::Delete erase(row, timestamp);
  if (column_name.empty()) return erase;
  const Column column(column_name);
  if (versions == Versions::kAll) {
    column.qualifier ? erase.Column(column.family, *column.qualifier) : erase.Family(column.family);
  } else {
    column.qualifier ? erase.Version(column.family, *column.qualifier) : erase.FamilyVersion(column.family);
  }
  return erase;
}

StatusOr<client::Scanner> RowsToDelete(const Invocation& call) {
  Options options(call[1]);
  const std::string prefix = options.Text("ROWPREFIXFILTER").value_or("");
  client::ScanOptions scan;
  scan.rows_per_call = options.Integer("CACHE", 1, INT32_MAX).value_or(scan.rows_per_call);
  RETURN_IF_ERROR(options.Finish());
  if (prefix.empty()) return Error(Code::kInvalidArgument, "give a ROWPREFIXFILTER; to delete every row, use truncate");
  Query query = KeysQuery();
  client::SelectRowPrefix(prefix, query);
  return call.table().Scan(std::move(query), scan);
}

template <Versions kVersions>
StatusOr<Value> Delete(const Invocation& call) {
  if (call[2].is_list() || call[2].is_hash() || (kVersions == Versions::kOne && call[2].text.empty())) {
    return Error(Code::kInvalidArgument,
                 "name one column, such as 'f:q'; to delete a whole row, use deleteall 't', 'r'");
  }
  ASSIGN_OR_RETURN(const int64_t timestamp, ToTimestamp(call[3]));
  const auto erase = [&](std::string_view row) {
    return call.table().Apply(NewDelete(row, call[2].text, timestamp, kVersions));
  };
  if (call[1].is_hash()) {
    ASSIGN_OR_RETURN(client::Scanner rows, RowsToDelete(call));
    const auto visit = [&](const client::Row& row, int64_t /*number*/) { return erase(row.key()); };
    RETURN_IF_ERROR(ForEachRow(std::move(rows), visit).status());
  } else {
    RETURN_IF_ERROR(erase(call[1].text));
  }
  return Value();
}

constexpr auto kCommands = std::to_array<Command>({
    {"count", Count, OnTable::kYes, 1, 2, "Counts rows.",
     "count 't'\ncount 't', INTERVAL => 100000, ROWPREFIXFILTER => 'user'"},
    {"delete", Delete<Versions::kOne>, OnTable::kYes, 3, 4,
     "Deletes one version of a column: the newest, or the one at a timestamp.",
     "delete 't', 'r', 'f:q'\ndelete 't', 'r', 'f:q', 1700000000000"},
    {"deleteall", Delete<Versions::kAll>, OnTable::kYes, 2, 4,
     "Deletes every version of a row, family or column, or those up to a timestamp.",
     "deleteall 't', 'r'\ndeleteall 't', 'r', 'f:q', 1700000000000\ndeleteall 't', {ROWPREFIXFILTER => 'user'}, 'f'"},
    {"get", Get, OnTable::kYes, 2, kAnyNumber, "Shows one row.",
     "get 't', 'r'\nget 't', 'r', 'f:q', 'g'\nget 't', 'r', COLUMN => 'f:q', VERSIONS => 3, TIMERANGE => [0, 2000]"},
    {"put", Put, OnTable::kYes, 4, 6, "Writes one cell, with a timestamp or a time to live in milliseconds if given.",
     "put 't', 'r', 'f:q', 'value'\nput 't', 'r', 'f:q', 'value', 1700000000000\n"
     "put 't', 'r', 'f:q', 'value', TTL => 60000"},
    {"scan", Scan, OnTable::kYes, 1, 2, "Shows rows in order.",
     "scan 't'\nscan 't', COLUMNS => ['f:q', 'g'], STARTROW => 'a', STOPROW => 'm', LIMIT => 10\n"
     "scan 't', ROWPREFIXFILTER => 'user', REVERSED => true\n"
     "scan 't', FILTER => \"ColumnPrefixFilter('q') AND ValueFilter(=, 'substring:error')\"\n"
     "scan 't', RAW => true, VERSIONS => 10, TIMERANGE => [0, 2000]"},
});

}  // namespace

std::span<const Command> DmlCommands() { return kCommands; }

}  // namespace kasatka::shell
