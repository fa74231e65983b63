#include "shell/schema_syntax.h"

#include <algorithm>
#include <charconv>

#include "base/bytes.h"
#include "shell/attributes.h"
#include "shell/options.h"

namespace kasatka::shell {
namespace {

// The reverse of Printable. As in HBase, a split key may be written either way.
std::string FromPrintable(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    uint8_t byte = 0;
    const bool escaped = text.size() >= 4 && text.starts_with("\\x") &&
                         std::from_chars(text.data() + 2, text.data() + 4, byte, 16).ptr == text.data() + 4;
    bytes += escaped ? static_cast<char>(byte) : text.front();
    text.remove_prefix(escaped ? 4 : 1);
  }
  return bytes;
}

void ReadAttributes(Options& options, std::span<const Attribute> known, Config& attributes) {
  for (const Attribute& attribute : known) {
    const Value* value = options.Find(attribute.key);
    if (value == nullptr) continue;
    StatusOr<std::string> text = attribute.Parse(*value);
    if (options.Check(text.status())) attributes[std::string(attribute.key)] = *std::move(text);
  }
}

void ReadMap(Options& options, std::string_view key, Config& map) {
  const Value* hash = options.Find(key);
  if (hash == nullptr) return;
  if (!hash->is_hash()) options.Check(Error(Code::kInvalidArgument, "{} is written as {{'key' => 'value'}}", key));
  for (size_t i = 0; i < hash->keys.size(); ++i) map[hash->keys[i]] = hash->items[i].text;
}

Status ReadFamily(const Value& argument, FamilySchema& family) {
  if (!argument.is_hash()) {
    family.name = argument.text;
    return {};
  }
  Options options(argument);
  family.name = options.Text("NAME").value_or("");
  ReadAttributes(options, FamilyAttributes(), family.attributes);
  ReadMap(options, "METADATA", family.attributes);
  ReadMap(options, "CONFIGURATION", family.configuration);
  return options.Finish().WithContext("family " + Printable(family.name));
}

Status ReadTableOptions(const Value& hash, NewTable& table) {
  for (const Attribute& attribute : FamilyAttributes()) {
    if (std::ranges::find(hash.keys, attribute.key) == hash.keys.end()) continue;
    return Error(Code::kInvalidArgument, "{0} is an option of a family; write {{NAME => 'f', {0} => ...}}",
                 attribute.key);
  }
  Options options(hash);
  if (const Value* splits = options.Find("SPLITS")) {
    for (const Value& key : splits->AsList()) table.split_keys.push_back(FromPrintable(key.text));
  }
  ReadAttributes(options, TableAttributes(), table.schema.attributes);
  ReadMap(options, "METADATA", table.schema.attributes);
  ReadMap(options, "CONFIGURATION", table.schema.attributes);  // HBase keeps both of a table's in one map.
  return options.Finish();
}

Status ReadArguments(std::span<const Value> arguments, NewTable& table) {
  for (const Value& argument : arguments) {
    if (argument.is_list()) {
      RETURN_IF_ERROR(ReadArguments(argument.items, table));
    } else if (argument.is_hash() && std::ranges::find(argument.keys, "NAME") == argument.keys.end()) {
      RETURN_IF_ERROR(ReadTableOptions(argument, table));
    } else if (!argument.is_nil()) {
      FamilySchema family;
      RETURN_IF_ERROR(ReadFamily(argument, family));
      if (table.schema.FindFamily(family.name) != nullptr) {
        return Error(Code::kInvalidArgument, "the family '{}' is given twice", Printable(family.name));
      }
      table.schema.families.push_back(std::move(family));
    }
  }
  return {};
}

void AppendItem(std::string_view item, std::string& list) { list.append(list.empty() ? "" : ", ").append(item); }

void AppendMap(std::string_view name, const Config& map, std::string& list) {
  std::string pairs;
  for (const auto& [key, value] : map) AppendItem(fmt::format("'{}' => '{}'", Printable(key), Printable(value)), pairs);
  if (!map.empty()) AppendItem(fmt::format("{} => {{{}}}", name, pairs), list);
}

enum class Defaults : bool { kHide, kShow };

// Takes what it shows out of `attributes`.
void AppendKnown(std::span<const Attribute> known, Defaults defaults, Config& attributes, std::string& list) {
  for (const Attribute& attribute : known) {
    if (attribute.fallback.empty()) continue;
    const auto set = attributes.extract(std::string(attribute.key));
    if (!set && defaults == Defaults::kHide) continue;
    AppendItem(fmt::format("{} => '{}'", attribute.key, attribute.Format(set ? set.mapped() : attribute.fallback)),
               list);
  }
}

}  // namespace

StatusOr<NewTable> ParseNewTable(const TableName& name, std::span<const Value> arguments) {
  NewTable table{.schema = {.name = name}};
  RETURN_IF_ERROR(ReadArguments(arguments, table));
  if (table.schema.families.empty()) {
    return Error(Code::kInvalidArgument, "a table needs a column family, as in create '{}', 'f'", name.name());
  }
  std::ranges::sort(table.schema.families, {}, &FamilySchema::name);
  return table;
}

std::string DescribeTable(const TableSchema& schema) {
  Config rest = schema.attributes;
  rest.insert(schema.configuration.begin(), schema.configuration.end());
  std::string list;
  AppendKnown(TableAttributes(), Defaults::kHide, rest, list);
  if (schema.name != TableName::Meta()) rest.erase("IS_META");
  std::erase_if(rest, [&list](const auto& entry) {
    if (entry.first != "IS_META" && !entry.first.starts_with("coprocessor$")) return false;
    AppendItem(fmt::format("{} => '{}'", Printable(entry.first), Printable(entry.second)), list);
    return true;
  });
  AppendMap("METADATA", rest, list);
  return list.empty() ? schema.name.name()
                      : fmt::format("{}, {{TABLE_ATTRIBUTES => {{{}}}}}", schema.name.name(), list);
}

std::string DescribeFamily(const FamilySchema& family) {
  Config rest = family.attributes;
  std::string list = fmt::format("NAME => '{}'", Printable(family.name));
  AppendKnown(FamilyAttributes(), Defaults::kShow, rest, list);
  AppendMap("METADATA", rest, list);
  AppendMap("CONFIGURATION", family.configuration, list);
  return fmt::format("{{{}}}", list);
}

}  // namespace kasatka::shell
