#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "model/query.h"
#include "model/scan_batch.h"

namespace kasatka {

// Takes the rows of one source straight into a batch, for as long as there is nothing to decide about them: no other
// source has the row, and each cell is a put with no tags, the only one of its column, and visible. Most rows are so.
// The first that is not ends the run, and is left to the scanner.
class PlainRows {
 public:
  struct Terms {
    uint64_t read_point = 0;
    TimeRange times;
    std::string_view end_row;  // Empty if there is none.
    size_t max_weight = 0;     // To add to the batch.
  };

  // The batch has no open result.
  PlainRows(const Terms& terms, const ScanLimits& limits, ScanBatch& batch)
      : terms_(terms),
        limits_(limits),
        batch_(batch),
        max_rows_(std::min(limits.max_rows - batch.complete_rows, limits.max_results - batch.results.size())),
        max_weight_(std::min(limits.max_weight, batch.weight + terms.max_weight)) {}

  uint64_t read_point() const { return terms_.read_point; }
  void EndBefore(std::string_view row) {
    if (!row.empty() && IsBeforeEnd(row)) terms_.end_row = row;
  }

  // `next` decodes the row's next cell, and is false once there is none. Returns whether the row was taken.
  template <typename Next>
  bool Take(std::string_view row, const CellIterator& source, Next next) {
    if (count_ == max_rows_ || !IsBeforeEnd(row)) return false;
    int64_t oldest = oldest_timestamp_;
    std::optional<std::string_view> column;
    for (Cell cell; next(cell); column = cell.qualifier) {
      if (!IsPlain(cell) || (column && SameBytes(*column, cell.qualifier))) return GiveUp();
      oldest = std::min(oldest, cell.timestamp);
      batch_.Add(cell, source, limits_);
    }
    last_row_at_ = batch_.closed_bytes;
    oldest_timestamp_ = oldest;
    ++count_;
    batch_.CloseResult(false);
    return true;
  }

  size_t count() const { return count_; }
  // These need a row to have been taken.
  std::string_view last_row() const { return Cells(batch_.cells.view().substr(last_row_at_)).begin()->row; }
  int64_t oldest_timestamp() const { return oldest_timestamp_; }

 private:
  bool IsBeforeEnd(std::string_view row) const {
    return terms_.end_row.empty() || CompareBytes(row, terms_.end_row) < 0;
  }

  bool IsPlain(const Cell& cell) const {
    return cell.type == CellType::kPut && cell.tags.empty() && cell.sequence_id <= terms_.read_point &&
           cell.timestamp >= terms_.times.min && cell.timestamp < terms_.times.max &&
           batch_.weight + ScanBatch::WeightOf(cell) <= max_weight_;
  }

  bool GiveUp() {
    batch_.DropOpenResult();
    if (limits_.loans != nullptr) limits_.loans->Truncate(batch_.cells.size());
    return false;
  }

  Terms terms_;
  const ScanLimits& limits_;
  ScanBatch& batch_;
  const size_t max_rows_;
  const size_t max_weight_;
  size_t count_ = 0;
  size_t last_row_at_ = 0;
  int64_t oldest_timestamp_ = INT64_MAX;
};

}  // namespace kasatka
