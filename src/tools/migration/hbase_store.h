#pragma once

#include <functional>
#include <map>
#include <string>

#include "fs/file_system.h"
#include "model/region_info.h"
#include "model/schema.h"
#include "region/view.h"

namespace kasatka::migration {

// The files that HBase would open for one family of a region, oldest first. `failed` is told of each that cannot be.
StoreFiles OpenHBaseStore(FileSystem& fs, BlockCache& cache, const TableSchema& schema, const RegionInfo& region,
                          const std::string& family, const std::function<void(const Status&)>& failed);

// The newest value of each column, by row and qualifier.
using Rows = std::map<std::string, std::map<std::string, std::string>>;

// For HBase's own small tables.
StatusOr<Rows> ReadHBaseRows(FileSystem& fs, const RegionInfo& region, const std::string& family);

}  // namespace kasatka::migration
