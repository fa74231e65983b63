#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/table_name.h"

namespace kasatka {

inline constexpr size_t kEncodedRegionNameLength = 32;

// The rows of a table from start_key up to, but not including, end_key. An empty key is no bound.
class RegionInfo {
 public:
  RegionInfo() = default;
  RegionInfo(TableName table, std::string start_key, std::string end_key, uint64_t id);

  static const RegionInfo& Meta();

  const TableName& table() const { return table_; }
  const std::string& start_key() const { return start_key_; }
  const std::string& end_key() const { return end_key_; }
  uint64_t id() const { return id_; }

  // "table,start key,id.encoded name.", which is its row in hbase:meta. May hold any bytes.
  const std::string& name() const { return name_; }
  // A hash of the name, and the name of its folder.
  const std::string& encoded_name() const { return encoded_name_; }

  bool Contains(std::string_view row) const { return row >= start_key_ && (end_key_.empty() || row < end_key_); }

  bool operator==(const RegionInfo& other) const { return name_ == other.name_; }

 private:
  TableName table_;
  std::string start_key_;
  std::string end_key_;
  uint64_t id_ = 0;
  std::string name_;
  std::string encoded_name_;
};

// The encoded name within a region's name. An encoded name is returned as it is.
std::string_view EncodedNameOf(std::string_view region_name);

// The order of rows in hbase:meta: by table, then start key, then id, whatever bytes each holds.
int CompareMetaRows(std::string_view a, std::string_view b);

}  // namespace kasatka
