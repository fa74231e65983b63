#pragma once

#include <fmt/core.h>

#include <string>

#include "model/region_info.h"

namespace kasatka {

// HBase's layout of the root directory.

inline constexpr std::string_view kDataPath = "data";

inline std::string TablePath(const TableName& table) {
  return fmt::format("{}/{}/{}", kDataPath, table.name_space(), table.qualifier());
}

inline std::string RegionPath(const RegionInfo& region) {
  return fmt::format("{}/{}", TablePath(region.table()), region.encoded_name());
}

}  // namespace kasatka
