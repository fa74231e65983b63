#include "tools/migration/hbase_catalog.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "proto/common.pb.h"
#include "proto/convert.h"
#include "tools/migration/hbase_store.h"

namespace kasatka::migration {
namespace {

Status Damaged(std::string_view table, std::string_view row) {
  return Error(Code::kCorruption, "the row '{}' of {} makes no sense", Printable(row), table);
}

Status ReadRegions(FileSystem& fs, HBaseCatalog& catalog) {
  ASSIGN_OR_RETURN(Rows rows, ReadHBaseRows(fs, RegionInfo::Meta(), "info"));
  for (auto& [row, columns] : rows) {
    const bool was_split = columns["state"] == "SPLIT";
    for (const auto& [qualifier, value] : columns) {
      const bool is_own = qualifier == "regioninfo";
      if (!is_own && !qualifier.starts_with("merge")) continue;
      pb::RegionInfo proto;
      const StatusOr<RegionInfo> region = ParseWithMagic(value, proto) ? FromProto(proto) : Status(Code::kCorruption);
      if (!region.ok()) return Damaged("hbase:meta", row);
      if (proto.replica_id() != 0) continue;
      if (is_own && !was_split && !proto.split() && !proto.offline()) {
        catalog.tables[region->table()].regions.push_back(*region);
        if (const auto opened = columns.find("seqnumDuringOpen"); opened != columns.end()) {
          catalog.opened_at[region->encoded_name()] =
              static_cast<int64_t>(ByteReader(opened->second).BigEndian<uint64_t>());
        }
      } else {
        catalog.parents.insert(region->encoded_name());
      }
    }
  }
  for (auto& [name, table] : catalog.tables) std::ranges::sort(table.regions, {}, &RegionInfo::start_key);
  return {};
}

Status ReadStates(FileSystem& fs, HBaseCatalog& catalog) {
  ASSIGN_OR_RETURN(Rows rows, ReadHBaseRows(fs, RegionInfo::Meta(), "table"));
  for (auto& [row, columns] : rows) {
    const StatusOr<TableName> name = TableName::Parse(row);
    pb::TableState state;
    if (!name.ok() || !Parse(columns["state"], state)) return Damaged("hbase:meta", row);
    catalog.tables[*name].state = static_cast<TableState>(state.state());
  }
  return {};
}

// Empty if HBase has no such table.
StatusOr<Rows> ReadSystemTable(FileSystem& fs, const HBaseCatalog& catalog, std::string_view name,
                               const std::string& family) {
  Rows all;
  const auto table = catalog.tables.find(*TableName::Make(kSystemNamespace, name));
  if (table == catalog.tables.end()) return all;
  for (const RegionInfo& region : table->second.regions) {
    ASSIGN_OR_RETURN(Rows rows, ReadHBaseRows(fs, region, family));
    all.merge(rows);
  }
  return all;
}

Status ReadNamespaces(FileSystem& fs, HBaseCatalog& catalog) {
  ASSIGN_OR_RETURN(Rows rows, ReadSystemTable(fs, catalog, "namespace", "info"));
  for (auto& [row, columns] : rows) {
    pb::NamespaceDescriptor proto;
    if (!CheckNamespaceName(row).ok() || !Parse(columns["d"], proto)) return Damaged("hbase:namespace", row);
    catalog.namespaces[row] = FromProto(proto).configuration;
  }
  return {};
}

// A row is a table, an @namespace, or for everywhere hbase:acl. A table's columns are USER[,FAMILY[,QUALIFIER]].
StatusOr<UserPermission> ParseGrant(const std::string& row, const std::string& column, std::string_view letters) {
  UserPermission grant{.user = column};
  ASSIGN_OR_RETURN(grant.permission.actions, ParseActions(letters));
  AccessScope& scope = grant.permission.scope;
  if (row.starts_with('@')) {
    scope.name_space = row.substr(1);
  } else if (row != "hbase:acl") {
    ASSIGN_OR_RETURN(scope.table, TableName::Parse(row));
    for (const auto& [text, rest] : {std::pair(&grant.user, &scope.family), {&scope.family, &scope.qualifier}}) {
      const size_t comma = text->find(',');
      if (comma == std::string::npos || comma == 0 || comma + 1 == text->size()) break;
      *rest = text->substr(comma + 1);
      text->resize(comma);
    }
  }
  return grant;
}

Status ReadGrants(FileSystem& fs, HBaseCatalog& catalog) {
  ASSIGN_OR_RETURN(const Rows rows, ReadSystemTable(fs, catalog, "acl", "l"));
  for (const auto& [row, columns] : rows) {
    for (const auto& [column, letters] : columns) {
      const StatusOr<UserPermission> grant = ParseGrant(row, column, letters);
      if (!grant.ok()) return Damaged("hbase:acl", row);
      if (!grant->user.empty() && grant->user != "@") catalog.grants.push_back(*grant);
    }
  }
  return {};
}

}  // namespace

StatusOr<HBaseCatalog> HBaseCatalog::Read(FileSystem& fs) {
  HBaseCatalog catalog;
  for (const auto read : {ReadRegions, ReadStates, ReadNamespaces, ReadGrants}) RETURN_IF_ERROR(read(fs, catalog));
  return catalog;
}

}  // namespace kasatka::migration
