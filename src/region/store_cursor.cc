#include "region/store_cursor.h"

#include <algorithm>

namespace kasatka {

void StoreCursor::Start(std::string_view row) {
  for (const auto& source : sources_) SeekRow(*source, row);
}

void StoreCursor::SeekRow(CellIterator& source, std::string_view row) const {
  if (!reversed_) return source.Seek(CellKey::FirstOnRow(row));
  source.SeekRowBefore(row.empty() ? std::string() : RowAfter(row));
}

std::string_view StoreCursor::UpcomingRow() const {
  std::string_view row;
  for (const auto& source : sources_) {
    const Cell* cell = source->Current();
    if (cell != nullptr && (row.empty() || Precedes(cell->row, row))) row = cell->row;
  }
  return row;
}

void StoreCursor::EnterRow(std::string_view row) {
  row_ = row;
  for (const auto& source : sources_) {
    if (source->Current() != nullptr && SameBytes(source->Current()->row, row)) in_row_.push_back(source.get());
  }
  if (reversed_) entered_ = in_row_;
  ChooseLeader();
}

void StoreCursor::SkipTo(const CellKey& key) {
  skip_qualifier_.Assign(key.qualifier);
  skip_target_ = {.row = row_, .qualifier = skip_qualifier_.view(), .timestamp = key.timestamp, .type = key.type};
  skipping_ = true;
  FinishSkip();
}

void StoreCursor::FinishSkip() {
  for (CellIterator* source : in_row_) {
    if (IsInRow(*source) && CompareInRow(*source->Current(), skip_target_) < 0) source->SkipTo(skip_target_);
  }
  skipping_ = !context_->status.ok();
  Settle();
}

void StoreCursor::LeaveRow() {
  if (reversed_) {
    for (CellIterator* source : entered_) source->SeekRowBefore(row_);
  } else {
    for (CellIterator* source : in_row_) source->NextRow();
  }
  in_row_.erase(in_row_.begin(), in_row_.end());
  current_ = nullptr;
}

void StoreCursor::LeaveRowFor(std::string_view target) {
  for (const auto& source : sources_) {
    const Cell* cell = source->Current();
    if ((cell != nullptr && Precedes(cell->row, target)) || std::ranges::count(entered_, source.get()) > 0) {
      SeekRow(*source, target);
    }
  }
  in_row_.erase(in_row_.begin(), in_row_.end());
  current_ = nullptr;
}

void StoreCursor::Resume() {
  for (const auto& source : sources_) source->Resume();
  skipping_ ? FinishSkip() : Settle();
}

void StoreCursor::Settle() {
  if (context_->status.ok()) {
    const auto has_left = [this](const CellIterator* source) { return !IsInRow(*source); };
    in_row_.erase(std::remove_if(in_row_.begin(), in_row_.end(), has_left), in_row_.end());
  }
  ChooseLeader();
}

void StoreCursor::ChooseLeader() {
  current_ = nullptr;
  if (!context_->status.ok()) return;
  for (size_t i = 0; i < in_row_.size(); ++i) {
    const Cell* cell = in_row_[i]->Current();
    if (current_ == nullptr || CompareInRow(*cell, *current_) < 0) {
      current_ = cell;
      leader_ = i;
    }
  }
}

}  // namespace kasatka
