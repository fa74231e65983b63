#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fs/file_system.h"
#include "model/permission.h"
#include "model/region_info.h"
#include "model/schema.h"

namespace kasatka::migration {

// What HBase's own tables say, as read from their files.
struct HBaseCatalog {
  struct Table {
    TableState state = TableState::kEnabled;
    std::vector<RegionInfo> regions;  // The live ones, by start key.
  };

  static StatusOr<HBaseCatalog> Read(FileSystem& fs);

  std::map<TableName, Table> tables;
  std::set<std::string> parents;  // The encoded names of regions that were split or merged, whose folders may linger.
  std::map<std::string, int64_t> opened_at;  // By encoded name, the sequence id at which a region last opened.
  std::map<std::string, Config> namespaces;
  std::vector<UserPermission> grants;
};

}  // namespace kasatka::migration
