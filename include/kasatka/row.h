#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "model/cell_block.h"

namespace kasatka::client {

// What a read found in one row. Its key and cells are views, which dangle once it is moved or destroyed.
class Row {
 public:
  Row() = default;
  explicit Row(std::string cell_block) : cell_block_(std::move(cell_block)) {}

  bool empty() const { return cell_block_.empty(); }
  std::string_view key() const { return cells().begin()->row; }
  // By family, then qualifier, then newest first.
  Cells cells() const { return Cells(cell_block_); }

 private:
  std::string cell_block_;
};

}  // namespace kasatka::client
