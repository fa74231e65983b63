#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/buffer.h"
#include "model/cell.h"
#include "model/table_options.h"
#include "region/write_order.h"

namespace kasatka {

// Follows one family's cells through a row, in HBase's order, and says which are gone: deleted, expired or beyond
// the versions kept. Reads, flushes and compactions all decide by it.
class RowHistory {
 public:
  enum class Hidden : uint8_t { kNo, kThisCell, kRestOfColumn };

  // Neither the family's TTL nor the order of writes hides anything from a raw scan.
  RowHistory(const FamilyOptions& family, int64_t now, bool raw = false)
      : now_(now),
        oldest_unexpired_(family.ttl_millis && !raw ? now - *family.ttl_millis : INT64_MIN),
        min_versions_(family.min_versions),
        write_order_(family.new_version_behavior && !raw ? std::make_unique<WriteOrder>(family.max_versions)
                                                         : nullptr) {}

  int64_t oldest_unexpired() const { return oldest_unexpired_; }
  // No cell before this can be read.
  int64_t oldest_readable() const { return min_versions_ == 0 ? oldest_unexpired_ : INT64_MIN; }
  bool IsPastFamilyTtl(const Cell& cell) const { return cell.timestamp < oldest_unexpired_; }

  void BeginRow() {
    in_column_ = false;
    family_deleted_up_to_ = kNever;
    deleted_family_versions_.clear();
    if (write_order_) write_order_->BeginRow();
  }

  // To be called with each cell first. True if it begins a column.
  bool Visit(const Cell& cell) {
    if (in_column_ && SameBytes(cell.qualifier, qualifier_.view())) return false;
    qualifier_.Assign(cell.qualifier);
    in_column_ = true;
    column_ = {};
    if (write_order_) write_order_->BeginColumn();
    return true;
  }

  Hidden ByTtl(const Cell& cell) const {
    if (cell.timestamp < oldest_readable()) return Hidden::kRestOfColumn;
    if (cell.tags.empty()) [[likely]] {
      return Hidden::kNo;
    }
    const std::optional<int64_t> ttl = TtlMillisOf(cell.tags);
    return ttl && *ttl < now_ - cell.timestamp ? Hidden::kThisCell : Hidden::kNo;
  }

  void NoteMarker(const Cell& marker) {
    if (write_order_) {
      write_order_->NoteMarker(marker);
    } else if (marker.type == CellType::kDeleteFamily) {
      family_deleted_up_to_ = std::max(family_deleted_up_to_, marker.timestamp);
    } else if (marker.type == CellType::kDeleteFamilyVersion) {
      deleted_family_versions_.push_back(marker.timestamp);
    } else if (marker.type == CellType::kDeleteColumn) {
      column_.deleted = true;
    } else {
      column_.deleted_version = marker.timestamp;
    }
  }

  // To be asked of each put at most once.
  Hidden ByMarkers(const Cell& put) {
    if (write_order_) [[unlikely]] {
      if (write_order_->IsColumnFull()) return Hidden::kRestOfColumn;
      return write_order_->Hides(put) ? Hidden::kThisCell : Hidden::kNo;
    }
    if (put.timestamp <= family_deleted_up_to_) return Hidden::kRestOfColumn;
    if (std::ranges::binary_search(deleted_family_versions_, put.timestamp, std::greater())) return Hidden::kThisCell;
    if (column_.deleted) return Hidden::kRestOfColumn;
    return put.timestamp == column_.deleted_version ? Hidden::kThisCell : Hidden::kNo;
  }

  // Counts the cell, if it is a put, among the column's versions.
  Hidden ByVersions(const Cell& cell, uint32_t max_versions) {
    if (cell.timestamp == column_.last_timestamp && cell.type == column_.last_type) return Hidden::kThisCell;
    column_.versions += IsDelete(cell.type) ? 0 : 1;
    if (column_.versions > max_versions || (column_.versions > min_versions_ && IsPastFamilyTtl(cell))) {
      return Hidden::kRestOfColumn;
    }
    column_.last_timestamp = cell.timestamp;
    column_.last_type = cell.type;
    return Hidden::kNo;
  }

  uint64_t versions() const { return column_.versions; }

 private:
  static constexpr int64_t kNever = INT64_MIN;

  struct Column {
    uint64_t versions = 0;
    int64_t last_timestamp = kNever;
    int64_t deleted_version = kNever;
    CellType last_type = CellType::kMinimum;
    bool deleted = false;
  };

  int64_t now_;
  int64_t oldest_unexpired_;
  uint32_t min_versions_;
  std::unique_ptr<WriteOrder> write_order_;  // With NEW_VERSION_BEHAVIOR, it stands in for the markers noted here.

  int64_t family_deleted_up_to_ = kNever;
  std::vector<int64_t> deleted_family_versions_;  // Newest first.
  bool in_column_ = false;
  Buffer qualifier_;
  Column column_;
};

}  // namespace kasatka
