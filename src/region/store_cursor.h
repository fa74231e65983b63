#pragma once

#include <absl/container/inlined_vector.h>

#include <string_view>

#include "base/buffer.h"
#include "model/cell_iterator.h"
#include "model/row_order.h"
#include "region/view.h"

namespace kasatka {

// Merges one family's sources a row at a time. Row keys are compared only between rows; within a row that one source
// holds, nothing is compared at all. Of equal keys, the newer source's comes first. For one thread at a time.
//
// Any move may stall (see CellIterator). Then there is no current cell, and nothing but Resume() may be called.
class StoreCursor {
 public:
  StoreCursor(Sources sources, ReadContext& context, RowOrder order, bool reversed)
      : sources_(std::move(sources)), context_(&context), order_(order), reversed_(reversed) {}

  // Goes to the first row that is not before this one in the direction of the scan. An empty row is no bound.
  void Start(std::string_view row);

  // Between rows: the one that comes next, or nothing at the end. Dangles after a move.
  std::string_view UpcomingRow() const;
  const Sources& sources() const { return sources_; }
  // `row` is not past UpcomingRow(), and must last until it is left.
  void EnterRow(std::string_view row);

  // Null at the end of the row. Dangles after a move.
  const Cell* Current() const { return current_; }

  // That of the current cell.
  const CellIterator& leader() const { return *in_row_[leader_]; }

  void Next() {
    CellIterator& source = *in_row_[leader_];
    source.Next();
    if (in_row_.size() == 1 && source.InSameRow()) [[likely]] {
      current_ = source.Current();
      return;
    }
    if (!IsInRow(source) && context_->status.ok()) in_row_.erase(in_row_.begin() + leader_);
    ChooseLeader();
  }

  // To a key in this row, which may view the current cell.
  void SkipTo(const CellKey& key);

  void LeaveRow();
  // Leaves for the first row not before `target`, which is past this one.
  void LeaveRowFor(std::string_view target);

  void Resume();

 private:
  using SourceList = absl::InlinedVector<CellIterator*, 6>;

  bool IsInRow(const CellIterator& source) const {
    return source.InSameRow() || (source.Current() != nullptr && SameBytes(source.Current()->row, row_));
  }

  bool Precedes(std::string_view a, std::string_view b) const {
    return reversed_ ? order_(a, b) > 0 : order_(a, b) < 0;
  }
  void SeekRow(CellIterator& source, std::string_view row) const;
  void FinishSkip();
  void Settle();
  void ChooseLeader();

  Sources sources_;
  ReadContext* context_;
  RowOrder order_;
  bool reversed_;

  std::string_view row_;
  SourceList entered_;  // Those that have the row.
  SourceList in_row_;   // Those that have more of it.
  size_t leader_ = 0;
  const Cell* current_ = nullptr;

  bool skipping_ = false;
  CellKey skip_target_;
  Buffer skip_qualifier_;
};

}  // namespace kasatka
