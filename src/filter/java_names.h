#pragma once

#include <string>
#include <string_view>

namespace kasatka {

inline constexpr std::string_view kFilterPackage = "org.apache.hadoop.hbase.filter.";

inline std::string FilterClassName(std::string_view short_name) {
  return std::string(kFilterPackage).append(short_name);
}

// Empty unless the class is in HBase's package of filters and comparators.
inline std::string_view ShortFilterName(std::string_view class_name) {
  return class_name.starts_with(kFilterPackage) ? class_name.substr(kFilterPackage.size()) : std::string_view();
}

}  // namespace kasatka
