#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "fs/mem_file_system.h"
#include "hfile/reader.h"
#include "hfile/writer.h"
#include "support/assertions.h"

namespace kasatka {

struct HFileShape {
  size_t rows = 0;
  size_t max_cells_per_row = 3;
  size_t block_bytes = 256;
  int64_t index_block_bytes = 128 * kKiB;
  BloomShape bloom;
  Tags tags = Tags::kDrop;
  Codec codec = Codec::kNone;
  BlockEncoding encoding = BlockEncoding::kNone;
};

// Whether two cells, either of which may be null, are the same in each field.
inline testing::AssertionResult SameCell(const Cell* actual, const Cell* expected) {
  if (actual == expected || (actual != nullptr && expected != nullptr && CompareInFamily(*actual, *expected) == 0 &&
                             actual->family == expected->family && actual->value == expected->value &&
                             actual->tags == expected->tags && actual->sequence_id == expected->sequence_id)) {
    return testing::AssertionSuccess();
  }
  const auto describe = [](const Cell* cell) {
    return cell == nullptr ? "the end" : fmt::format("{} #{}", Printable(EncodeKey(*cell)), cell->sequence_id);
  };
  return testing::AssertionFailure() << "got " << describe(actual) << " for " << describe(expected);
}

// Random cells, both in a sorted vector and in the HFile "sample" on a disk in memory.
class SampleHFile {
 public:
  SampleHFile(const HFileShape& shape, uint64_t seed) : random_(seed) {
    for (size_t i = 0; i < shape.rows; ++i) {
      const std::string_view row = RandomKey().row;
      for (size_t left = 1 + Below(shape.max_cells_per_row); left > 0; --left) AddCell(row, shape.tags);
    }
    std::ranges::sort(cells_, [](const Cell& a, const Cell& b) { return CompareInFamily(a, b) < 0; });

    FamilyOptions family{.encoding = shape.encoding, .bloom = shape.bloom, .block_bytes = shape.block_bytes};
    family.settings.index_block_bytes = shape.index_block_bytes;
    family.settings.bloom_block_bytes = 64;
    HFileWriter writer(Must(disk_.Create("sample")), family, shape.codec, shape.tags);
    for (const Cell& cell : cells_) EXPECT_OK(writer.Add(cell));
    EXPECT_OK(writer.Finish({.max_sequence_id = 77, .created_millis = 1234, .major_compaction = true}));
  }

  MemFileSystem& disk() { return disk_; }
  const std::vector<Cell>& cells() const { return cells_; }
  const Cell* CellAt(size_t position) const { return position < cells_.size() ? &cells_[position] : nullptr; }

  StatusOr<std::unique_ptr<HFileReader>> Open(BlockCache& cache) {
    return HFileReader::Open(Must(disk_.Open("sample")), cache);
  }

  size_t Below(uint64_t bound) { return random_.Next() % bound; }

  // From so few bytes that keys often share a start, are the start of another, or are equal.
  CellKey RandomKey() {
    constexpr std::array kTypes = {CellType::kPut, CellType::kPut, CellType::kDelete, CellType::kDeleteFamily};
    constexpr std::array<int64_t, 5> kTimestamps = {0, 1, 1'700'000'000'000, 1'700'000'000'300, INT64_MAX - 1};
    std::string row = Below(2) == 0 ? "a long shared start" : "";
    row += RandomBytes(1 + Below(8));
    return {Keep(std::move(row)), "f", Keep(RandomBytes(Below(4))), kTimestamps[Below(5)], kTypes[Below(4)]};
  }

 private:
  std::string_view Keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)); }

  std::string RandomBytes(size_t length) {
    std::string bytes;
    while (bytes.size() < length) bytes += "\0ab\xFF"[Below(4)];
    return bytes;
  }

  void AddCell(std::string_view row, Tags tags) {
    Cell cell{RandomKey()};
    cell.row = row;
    cell.value = Keep(std::string(Below(100) == 0 ? 600 : Below(20), 'v'));
    if (tags == Tags::kKeep && Below(2) == 0) cell.tags = Keep(TtlTag(static_cast<int64_t>(Below(1000))));
    const size_t shift = 1 + Below(63);
    cell.sequence_id = random_.Next() >> shift;
    cells_.push_back(cell);
  }

  Random random_;
  std::deque<std::string> kept_;
  std::vector<Cell> cells_;
  MemFileSystem disk_;
};

}  // namespace kasatka
