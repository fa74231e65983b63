#pragma once

#include <fmt/core.h>

#include <string>

#include "model/region_info.h"

namespace kasatka {

// HBase's layout of the root directory.

inline constexpr std::string_view kDataPath = "data";
inline constexpr std::string_view kArchivePath = "archive";
inline constexpr std::string_view kSnapshotsPath = ".hbase-snapshot";

// Where something under the data path goes when its region no longer needs it.
inline std::string ArchivedPath(std::string_view path) { return fmt::format("{}/{}", kArchivePath, path); }

inline std::string TablePath(const TableName& table) {
  return fmt::format("{}/{}/{}", kDataPath, table.name_space(), table.qualifier());
}

inline std::string RegionPath(const RegionInfo& region) {
  return fmt::format("{}/{}", TablePath(region.table()), region.encoded_name());
}

}  // namespace kasatka
