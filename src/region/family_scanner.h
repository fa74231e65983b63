#pragma once

#include <optional>
#include <span>
#include <string>

#include "filter/filter.h"
#include "model/query.h"
#include "region/row_history.h"
#include "region/store_cursor.h"

namespace kasatka {

// One family's part in a scan: which of its cells the query returns, and how far each lets the cursor skip.
class FamilyScanner {
 public:
  // `qualifiers` are sorted and distinct. They, the query and the filter must outlive this.
  FamilyScanner(size_t index, const FamilyOptions& family, const Query& query, std::span<const std::string> qualifiers,
                Filter* filter, uint64_t read_point, int64_t now);

  // Starts, or starts again on another view, at the first row of the range in the query's direction.
  Status Open(const RegionView& view, CellRange range, RowOrder order, ReadContext& context);

  void Close() { cursor_.reset(); }

  StoreCursor& cursor() { return *cursor_; }
  size_t index() const { return index_; }
  // Of the oldest cell that it has returned or shown to the filter. Negative if there is none.
  int64_t oldest_age_millis() const { return now_ - oldest_seen_; }

  // Whether it returns every live cell, and between which times a lone put is live.
  bool has_no_choices() const { return has_no_choices_; }
  TimeRange live_times() const { return {std::max(times_.min, history_.oldest_unexpired()), times_.max}; }
  void NoteReturned(int64_t timestamp) { oldest_seen_ = std::min(oldest_seen_, timestamp); }

  void EnterRow(std::string_view row);
  void LeaveRow();

  // The next cell to be judged. Null at the end of the row, or if the cursor has stalled.
  const Cell* Current() const { return finished_row_ ? nullptr : cursor_->Current(); }

  // Each current cell is judged once, and then moved past as the verdict says.
  Verdict Judge(const Cell& cell) {
    if (cell.sequence_id > read_point_) return Verdict::kSkip;
    if (history_.Visit(cell)) BeginColumn(cell);
    if (const Hidden hidden = history_.ByTtl(cell); hidden != Hidden::kNo) return Pass(hidden);
    if (IsDelete(cell.type) && !query_.raw) {
      if (!sees_past_markers_ || !times_.IsBefore(cell.timestamp)) history_.NoteMarker(cell);
      return Verdict::kSkip;
    }
    if (finished_column_ || times_.IsAfter(cell.timestamp)) return Verdict::kNextColumn;
    if (const Hidden hidden = history_.ByMarkers(cell); hidden != Hidden::kNo) return Pass(hidden);
    if (times_.IsBefore(cell.timestamp)) return Verdict::kSkip;
    if (const Hidden hidden = history_.ByVersions(cell, versions_to_judge_); hidden != Hidden::kNo) return Pass(hidden);
    NoteReturned(cell.timestamp);
    return has_no_choices_ ? Verdict::kInclude : Choose(cell);
  }

  void MovePast(const Cell& cell, Verdict verdict) {
    if (verdict == Verdict::kInclude || verdict == Verdict::kSkip) [[likely]] {
      return cursor_->Next();
    }
    Jump(cell, verdict);
  }

 private:
  using Hidden = RowHistory::Hidden;

  static Verdict Pass(Hidden hidden) { return hidden == Hidden::kThisCell ? Verdict::kSkip : Verdict::kNextColumn; }

  void BeginColumn(const Cell& cell) {
    returned_versions_ = 0;
    finished_column_ = !qualifiers_.empty() && !IsWanted(cell.qualifier);
  }

  bool IsWanted(std::string_view qualifier);
  Verdict Choose(const Cell& cell);
  void Jump(const Cell& cell, Verdict verdict);
  void FinishColumn(const Cell& cell);
  void FollowHint(const Cell& cell);

  size_t index_;
  const Query& query_;
  std::span<const std::string> qualifiers_;
  Filter* filter_;
  uint64_t read_point_;
  int64_t now_;
  TimeRange times_;
  uint32_t versions_to_return_;
  uint32_t versions_to_judge_;  // More than are returned, if a filter may reject some.
  bool sees_past_markers_;
  bool has_no_choices_;

  std::optional<StoreCursor> cursor_;
  RowHistory history_;

  int64_t oldest_seen_ = INT64_MAX;
  size_t next_qualifier_ = 0;  // The first that is not before the current column.
  uint64_t chosen_in_row_ = 0;
  uint32_t returned_versions_ = 0;
  bool finished_column_ = false;
  bool finished_row_ = false;
  std::string hinted_row_;
};

}  // namespace kasatka
