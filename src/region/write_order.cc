#include "region/write_order.h"

#include <algorithm>

namespace kasatka {

void WriteOrder::BeginColumn() {
  column_ = family_;
  last_put_.reset();
}

void WriteOrder::NoteMarker(const Cell& marker) {
  if (IsOfFamily(marker.type)) Note(marker, family_);
  Note(marker, column_);
}

void WriteOrder::Note(const Cell& marker, Eras& eras) {
  const SequenceId written = marker.sequence_id;
  if (marker.type == CellType::kDeleteFamily || marker.type == CellType::kDeleteColumn) {
    std::optional<int64_t>& limit = eras[written].ends_deleting_up_to;
    limit = std::max(limit, std::optional(marker.timestamp));
    return;
  }
  Era& era = eras.lower_bound(written)->second;
  era.deleted_versions.emplace(marker.timestamp, written);
  const std::set<SequenceId>& later = era.versions_before.lower_bound(written)->second;
  era.versions_before[written] = std::set<SequenceId>(later.begin(), later.lower_bound(written));
}

bool WriteOrder::Hides(const Cell& put) {
  const SequenceId written = put.sequence_id;
  if (last_put_ && last_put_->first != put.timestamp) last_put_.reset();
  const SequenceId overwritten = last_put_ ? last_put_->second : kNow;
  if (!last_put_) last_put_.emplace(put.timestamp, written);

  for (auto entry = column_.lower_bound(written); entry != column_.end(); ++entry) {
    Era& era = entry->second;
    const auto marker = era.deleted_versions.lower_bound({put.timestamp, written});
    const bool is_deleted = marker != era.deleted_versions.end() && marker->first == put.timestamp;
    const SequenceId gone = std::min(overwritten, is_deleted ? marker->second : kNow);
    for (auto moment = era.versions_before.lower_bound(written);
         moment != era.versions_before.end() && moment->first <= gone; ++moment) {
      if (moment->second.size() >= max_versions_) return true;
      moment->second.insert(written);
    }
    if (is_deleted || put.timestamp <= era.ends_deleting_up_to) return true;
  }
  return overwritten != kNow;
}

}  // namespace kasatka
