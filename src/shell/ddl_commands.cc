#include <array>

#include "base/regex.h"
#include "shell/command.h"
#include "shell/console.h"
#include "shell/schema_syntax.h"

namespace kasatka::shell {
namespace {

StatusOr<bool> IsIn(const Invocation& call, TableState wanted) {
  ASSIGN_OR_RETURN(const TableState state, call.admin().GetState(call.table_name));
  return state == wanted;
}

StatusOr<Value> Create(const Invocation& call) {
  ASSIGN_OR_RETURN(NewTable table, ParseNewTable(call.table_name, call.arguments.subspan(1)));
  RETURN_IF_ERROR(call.admin().Create(table.schema, std::move(table.split_keys)));
  Console::Line("Created table " + call.table_name.name());
  return Value::Table(call.table_name.name());
}

StatusOr<Value> List(const Invocation& call) {
  const std::string regex = call[0].is_nil() ? ".*" : call[0].text;
  RETURN_IF_ERROR(Regex::Compile(regex, Regex::Scope::kWholeText).status());  // HBase's complaint would be retried.
  ASSIGN_OR_RETURN(const std::vector<TableName> tables, call.admin().ListTables(regex));
  Value names{.kind = Value::Kind::kList};
  Console::Line("TABLE");
  for (const TableName& table : tables) {
    Console::Line(table.name());
    names.items.push_back(Value::Text(table.name()));
  }
  Console::Footer(tables.size());
  return names;
}

StatusOr<Value> Describe(const Invocation& call) {
  ASSIGN_OR_RETURN(const TableSchema schema, call.admin().GetSchema(call.table_name));
  ASSIGN_OR_RETURN(const bool enabled, IsIn(call, TableState::kEnabled));
  ASSIGN_OR_RETURN(const bool has_quotas, call.admin().Exists(*TableName::Make(kSystemNamespace, "quota")));
  Console::Line(fmt::format("Table {} is {}", schema.name.name(), enabled ? "ENABLED" : "DISABLED"));
  Console::Line(DescribeTable(schema));
  Console::Line("COLUMN FAMILIES DESCRIPTION");
  for (const FamilySchema& family : schema.families) Console::Line(DescribeFamily(family) + "\n");
  Console::Footer(schema.families.size());
  if (!has_quotas) Console::Line("Quota is disabled");
  return Value();
}

StatusOr<Value> Exists(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool exists, call.admin().Exists(call.table_name));
  Console::Line(fmt::format("Table {} does {}exist", call.table_name.name(), exists ? "" : "not "));
  return Value::Boolean(exists);
}

template <TableState kState>
StatusOr<Value> ShowIfIn(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool answer, IsIn(call, kState));
  Console::Line(answer ? "true" : "false");
  return Value::Boolean(answer);
}

StatusOr<Value> Enable(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool enabled, IsIn(call, TableState::kEnabled));
  if (!enabled) RETURN_IF_ERROR(call.admin().Enable(call.table_name));
  return Value();
}

StatusOr<Value> Disable(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool disabled, IsIn(call, TableState::kDisabled));
  if (!disabled) RETURN_IF_ERROR(call.admin().Disable(call.table_name));
  return Value();
}

StatusOr<Value> Drop(const Invocation& call) {
  RETURN_IF_ERROR(call.admin().Drop(call.table_name));
  return Value();
}

template <client::Splits kSplits>
StatusOr<Value> Truncate(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool enabled, IsIn(call, TableState::kEnabled));
  Console::Line(fmt::format("Truncating '{}' table (it may take a while):", call.table_name.name()));
  if (enabled) {
    Console::Line("Disabling table...");
    RETURN_IF_ERROR(call.admin().Disable(call.table_name));
  }
  Console::Line("Truncating table...");
  RETURN_IF_ERROR(call.admin().Truncate(call.table_name, kSplits));
  return Value();
}

StatusOr<Value> GetTable(const Invocation& call) { return Value::Table(call.table_name.name()); }

constexpr auto kCommands = std::to_array<Command>({
    {"create", Create, OnTable::kYes, 2, kAnyNumber, "Creates a table with one or more column families.",
     "create 't', 'f'\n"
     "create 't', {NAME => 'f', VERSIONS => 3, TTL => '7 DAYS'}, {NAME => 'g', BLOOMFILTER => 'NONE'}\n"
     "create 't', 'f', SPLITS => ['g', 'p'], DURABILITY => 'ASYNC_WAL'"},
    {"describe", Describe, OnTable::kYes, 1, 1, "Shows a table's state, attributes and families.", "describe 't'"},
    {"disable", Disable, OnTable::kYes, 1, 1, "Takes a table out of service.", "disable 't'"},
    {"drop", Drop, OnTable::kYes, 1, 1, "Removes a disabled table and its data.", "drop 't'"},
    {"enable", Enable, OnTable::kYes, 1, 1, "Puts a disabled table back in service.", "enable 't'"},
    {"exists", Exists, OnTable::kYes, 1, 1, "Tells whether a table exists.", "exists 't'"},
    {"get_table", GetTable, OnTable::kYes, 1, 1, "Gives a reference to a table, which has these commands as methods.",
     "t = get_table 't'\nt.scan LIMIT => 10"},
    {"is_disabled", ShowIfIn<TableState::kDisabled>, OnTable::kYes, 1, 1, "Tells whether a table is disabled.",
     "is_disabled 't'"},
    {"is_enabled", ShowIfIn<TableState::kEnabled>, OnTable::kYes, 1, 1, "Tells whether a table is enabled.",
     "is_enabled 't'"},
    {"list", List, OnTable::kNo, 0, 1, "Lists all tables, or those that match a regular expression.",
     "list\nlist 'web.*'"},
    {"truncate", Truncate<client::Splits::kDrop>, OnTable::kYes, 1, 1, "Empties a table, leaving one region.",
     "truncate 't'"},
    {"truncate_preserve", Truncate<client::Splits::kKeep>, OnTable::kYes, 1, 1,
     "Empties a table, keeping the bounds of its regions.", "truncate_preserve 't'"},
});

}  // namespace

std::span<const Command> DdlCommands() { return kCommands; }

}  // namespace kasatka::shell
