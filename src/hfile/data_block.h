#pragma once

#include <cstdint>
#include <vector>

#include "base/byte_reader.h"
#include "base/status.h"
#include "hfile/block.h"
#include "hfile/row_heads.h"
#include "model/cell.h"

namespace kasatka {

// What follows each KeyValue throughout one file.
struct CellLayout {
  bool has_tags = false;
  bool has_sequence_ids = true;
  bool compresses_tags = false;  // Only within a block that is encoded. We never write such a file.
};

inline void AppendToDataBlock(const Cell& cell, CellLayout layout, Buffer& out) {
  EncodeKeyValue(cell, out.Extend(KeyValueLength(cell)));
  if (layout.has_tags) {
    out.AppendBigEndian(static_cast<uint16_t>(cell.tags.size()));
    out.Append(cell.tags);
  }
  if (layout.has_sequence_ids) out.AppendVLong(cell.sequence_id);
}

// Needs bytes that have been checked. Returns the start of the next cell.
inline const char* ReadFromDataBlock(const char* from, CellLayout layout, Cell& cell) {
  DecodeKeyValue(from, cell);
  const char* next = cell.value.end();
  if (layout.has_tags) {
    cell.tags = {next + 2, LoadBigEndian<uint16_t>(next)};
    next = cell.tags.end();
  }
  if (layout.has_sequence_ids) {
    cell.sequence_id = LoadVLong(next);
    next += VLongLength(*next);
  }
  return next;
}

// Cells as they are in a file with no encoding, with marks beside them so that a seek is a search by halves and not a
// walk. A mark is at the first cell of each row, and at every few cells of a wide one.
class DataBlock final : public Block {
 public:
  // Checks every cell of the body, and sets the marks.
  Status Decode(CellLayout layout);

  size_t MemoryBytes() const override;

  size_t mark_count() const { return marks_.size() - 1; }
  // Also for mark_count(), which is at the end of the body and starts a row.
  uint32_t OffsetOf(size_t mark) const { return marks_[mark] & ~kStartsRow; }
  bool StartsRow(size_t mark) const { return (marks_[mark] & kStartsRow) != 0; }
  std::string_view RowAt(size_t mark) const { return RowOfKey(body.data() + OffsetOf(mark) + kKeyValueHeaderLength); }

  // The first from this one on that starts a row.
  size_t RowMarkFrom(size_t mark) const {
    while (!StartsRow(mark)) ++mark;
    return mark;
  }

  // Begins to load what lies between this mark and the next. The processor by itself stops at the end of a page.
  void Prefetch(size_t mark) const {
    const size_t bytes = OffsetOf(std::min(mark + 1, mark_count())) - OffsetOf(mark);
    for (size_t at = 0; at < std::min<size_t>(bytes, 2048); at += 64) __builtin_prefetch(&body[OffsetOf(mark) + at]);
  }

  // The mark from which a short walk finds the first cell not before `key`. May be mark_count().
  size_t MarkToReach(const CellKey& key) const;
  // How many marks are in rows before `row`.
  size_t MarksBefore(std::string_view row) const;

  // Returns the offset of the next cell.
  uint32_t ReadCell(uint32_t offset, Cell& cell) const {
    return static_cast<uint32_t>(ReadFromDataBlock(body.data() + offset, layout_, cell) - body.data());
  }

 private:
  static constexpr uint32_t kStartsRow = 1U << 31;

  CellLayout layout_;
  std::vector<uint32_t> marks_;
  RowHeads heads_;
};

}  // namespace kasatka
