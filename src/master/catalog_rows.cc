#include "master/catalog_rows.h"

#include "base/text.h"
#include "proto/convert.h"
#include "proto/storage.pb.h"

namespace kasatka {
namespace {

constexpr const char* kClusterIdRow = "cluster";
constexpr const char* kNamespacePrefix = "namespace/";
constexpr std::string_view kSwitchPrefix = "switch/";
constexpr const char* kTablePrefix = "table/";
constexpr const char* kRegionPrefix = "table-region/";

void EncodeTable(const TableEntry& table, CatalogRows& rows) {
  pb::CatalogTable entry;
  ToProto(table.schema, entry.mutable_schema());
  entry.set_state(static_cast<pb::CatalogTable::State>(table.state));
  entry.set_altered(table.altered);
  entry.set_restoring(table.restoring);
  rows[kTablePrefix + table.schema.name.name()] = entry.SerializeAsString();
  for (const RegionEntry& region : table.regions) {
    pb::CatalogRegion row;
    ToProto(region.info, row.mutable_info());
    row.set_state(static_cast<pb::CatalogRegion::State>(region.state));
    for (const std::string& parent : region.parents) row.add_parents(parent);
    rows[kRegionPrefix + region.info.encoded_name()] = row.SerializeAsString();
  }
}

Status DecodeRow(std::string_view key, const std::string& value, CatalogState& state,
                 std::map<TableName, TableEntry>& tables) {
  if (key == kClusterIdRow) {
    state.cluster_id = value;
  } else if (key.starts_with(kSwitchPrefix)) {
    state.switches[static_cast<Switch>(ParseInteger(key.substr(kSwitchPrefix.size())).value_or(-1))] = value == "on";
  } else if (pb::NamespaceDescriptor name_space; key.starts_with(kNamespacePrefix) && Parse(value, name_space)) {
    state.namespaces[name_space.name()] = FromProto(name_space).configuration;
  } else if (pb::CatalogTable row; key.starts_with(kTablePrefix) && Parse(value, row)) {
    ASSIGN_OR_RETURN(TableSchema schema, FromProto(row.schema()));
    TableEntry& table = tables[schema.name];
    table.schema = std::move(schema);
    table.state = static_cast<TableEntry::State>(row.state());
    table.altered = row.altered();
    table.restoring = row.restoring();
  } else if (pb::CatalogRegion region; key.starts_with(kRegionPrefix) && Parse(value, region)) {
    ASSIGN_OR_RETURN(const RegionInfo info, FromProto(region.info()));
    tables[info.table()].regions.push_back({.info = info,
                                            .state = static_cast<RegionEntry::State>(region.state()),
                                            .parents = {region.parents().begin(), region.parents().end()}});
  } else {
    return Error(Code::kCorruption, "the row '{}' is malformed", Printable(key));
  }
  return {};
}

}  // namespace

CatalogRows EncodeCatalog(const CatalogState& state, const CatalogState& other) {
  CatalogRows rows{{kClusterIdRow, state.cluster_id}};
  for (const auto& [name, configuration] : state.namespaces) {
    pb::NamespaceDescriptor descriptor;
    ToProto({.name = name, .configuration = configuration}, &descriptor);
    rows[kNamespacePrefix + name] = descriptor.SerializeAsString();
  }
  for (const auto& [which, on] : state.switches) {
    rows[fmt::format("{}{}", kSwitchPrefix, static_cast<int>(which))] = on ? "on" : "off";
  }
  for (const auto& [name, table] : state.tables) {
    const auto same = other.tables.find(name);
    if (same == other.tables.end() || same->second != table) EncodeTable(*table, rows);
  }
  return rows;
}

StatusOr<CatalogState> DecodeCatalog(const CatalogRows& rows) {
  CatalogState state;
  std::map<TableName, TableEntry> tables;
  for (const auto& [key, value] : rows) RETURN_IF_ERROR(DecodeRow(key, value, state, tables));
  for (auto& [name, table] : tables) {
    std::ranges::sort(table.regions, {}, [](const RegionEntry& region) { return region.info.start_key(); });
    for (RegionEntry& region : table.regions) {
      region.needs_replay = region.state == RegionEntry::State::kLive && table.visible_state() != TableState::kDisabled;
    }
    state.tables[name] = std::make_shared<TableEntry>(std::move(table));
  }
  return state;
}

}  // namespace kasatka
