#include "hfile/data_block.h"

namespace kasatka {
namespace {

constexpr int kCellsPerMark = 16;

}  // namespace

Status DataBlock::Decode(CellLayout layout) {
  layout_ = layout;
  if (body.empty() || body.size() >= kStartsRow) return Error(Code::kCorruption, "a data block has a bad length");

  std::string_view last_row;
  int cells_since_mark = 0;
  for (ByteReader in(body); !in.empty();) {
    const auto offset = static_cast<uint32_t>(body.size() - in.rest().size());
    const auto key_length = in.BigEndian<uint32_t>();
    const auto value_length = in.BigEndian<uint32_t>();
    const std::string_view key = in.Bytes(key_length);
    in.Bytes(value_length);
    if (layout.has_tags) in.Bytes(in.BigEndian<uint16_t>());
    if (layout.has_sequence_ids) in.VLong();
    if (!in.ok() || !IsWellFormedKey(key)) return Error(Code::kCorruption, "a data block has a malformed cell");

    const std::string_view row = RowOfKey(key.data());
    const int order = marks_.empty() ? 1 : CompareBytes(row, last_row);
    if (order < 0) return Error(Code::kCorruption, "a data block's rows are out of order");
    if (order > 0 || ++cells_since_mark == kCellsPerMark) {
      marks_.push_back(order > 0 ? offset | kStartsRow : offset);
      cells_since_mark = 0;
    }
    last_row = row;
  }
  marks_.push_back(static_cast<uint32_t>(body.size()) | kStartsRow);
  marks_.shrink_to_fit();
  heads_.Build(mark_count(), [this](size_t mark) { return RowAt(mark); });
  return {};
}

size_t DataBlock::MemoryBytes() const {
  return sizeof(*this) + storage.capacity() + (marks_.capacity() * sizeof(uint32_t)) + heads_.bytes();
}

size_t DataBlock::MarkToReach(const CellKey& key) const {
  const auto [first, last] = heads_.Narrow(key.row);
  const size_t mark = PartitionPoint(first, last, [&](size_t candidate) {
    Cell cell;
    DecodeKeyValue(body.data() + OffsetOf(candidate), cell);
    return CompareInFamily(cell, key) < 0;
  });
  // The cells between the mark before and this one can be passed over only if they are in an earlier row.
  return mark == first || !SameBytes(RowAt(mark - 1), key.row) ? mark : mark - 1;
}

size_t DataBlock::MarksBefore(std::string_view row) const {
  const auto [first, last] = heads_.Narrow(row);
  return PartitionPoint(first, last, [&](size_t mark) { return CompareBytes(RowAt(mark), row) < 0; });
}

}  // namespace kasatka
