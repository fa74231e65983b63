#pragma once

#include <string_view>

#include "base/bytes.h"
#include "model/region_info.h"

namespace kasatka {

// Rows sort by their bytes, in every table but hbase:meta.
class RowOrder {
 public:
  RowOrder() = default;
  explicit RowOrder(const TableName& table) : meta_(table == TableName::Meta()) {}

  bool is_by_bytes() const { return !meta_; }

  int operator()(std::string_view a, std::string_view b) const {
    return meta_ ? CompareMetaRows(a, b) : CompareBytes(a, b);
  }

 private:
  bool meta_ = false;
};

// The first row after this one, by bytes.
inline std::string RowAfter(std::string_view row) { return std::string(row) + '\0'; }

// The first row after all those that start with the prefix. Empty if there is none.
inline std::string RowAfterPrefix(std::string_view prefix) {
  std::string row(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  if (!row.empty()) ++row.back();
  return row;
}

}  // namespace kasatka
