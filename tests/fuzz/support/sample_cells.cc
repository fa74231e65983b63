#include "fuzz/support/sample_cells.h"

namespace kasatka::fuzz {

const std::vector<Cell>& SampleCells() {
  constexpr CellType kPut = CellType::kPut;
  static const std::string kNumber = ToBigEndian(int64_t{7});
  static const std::string kTag = TtlTag(INT64_MAX / 2);
  static const std::vector<Cell> kCells = {
      {{"a", "f", "x", 3, kPut}, "red"},
      {{"a", "f", "x", 2, kPut}, "green"},
      {{"a", "f", "x", 1, kPut}, "green"},
      {{"a", "f", "y", 2, kPut}, "Apple\r\n\xC3\xA9\xFF"},
      {{"ab", "f", "", 1, kPut}, "red"},
      {{"ab", "f", "xy", 2, kPut}, "it's", kTag},
      {{"b", "f", "n", 300, kPut}, kNumber},
      {{"b", "f", "z", 1, kPut}, ""},
      {{"c", "f", "", 1, CellType::kDeleteFamily}},
      {{"c", "f", "x", 2, CellType::kDelete}},
      {{"c", "f", "y", 5, CellType::kDeleteColumn}},
      {{"c\xFF", "f", "x", 1'700'000'000'000, kPut}, "blue"},
  };
  return kCells;
}

std::string SampleBlock(std::string_view row) {
  Buffer block;
  for (const Cell& cell : SampleCells()) {
    if (row.empty() || cell.row == row) AppendCell(cell, Tags::kKeep, block);
  }
  return std::string(block.view());
}

}  // namespace kasatka::fuzz
