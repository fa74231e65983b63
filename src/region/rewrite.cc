#include "region/rewrite.h"

#include "region/row_history.h"
#include "region/store_cursor.h"

namespace kasatka {
namespace {

constexpr uint64_t kBytesPerPace = 256 * kKiB;

// Decides which cells to keep. It is shown every one: HBase skips the rest of a column after its last version,
// which loses the markers there and brings deleted cells of older files back.
class Sieve {
 public:
  Sieve(const StoreView& input, const FamilyOptions& family, const RewriteRules& rules)
      : family_(family), rules_(rules), history_(family, rules.now) {
    for (const auto& file : input.files) {
      earliest_put_ = std::min(earliest_put_, file->info().earliest_put_timestamp);
    }
  }

  void BeginRow() { history_.BeginRow(); }

  bool Keeps(const Cell& cell) {
    if (history_.Visit(cell)) column_deleted_ = false;
    if (history_.ByTtl(cell) != Hidden::kNo) return false;
    const bool seen_by_all = cell.sequence_id <= rules_.oldest_read_point;
    // By the order of writes, any cell may bear on one in another file, and a later write on none that is seen.
    if (family_.new_version_behavior && (!rules_.drop_markers || !seen_by_all)) return true;
    if (IsDelete(cell.type)) return !seen_by_all || KeepsMarker(cell);

    const Hidden hidden = history_.ByMarkers(cell);
    column_deleted_ |= hidden == Hidden::kRestOfColumn;
    return hidden == Hidden::kNo && (!seen_by_all || history_.ByVersions(cell, family_.max_versions) == Hidden::kNo);
  }

 private:
  using Hidden = RowHistory::Hidden;

  bool KeepsMarker(const Cell& marker) {
    const bool of_family = IsOfFamily(marker.type);
    if (column_deleted_ && !of_family) return false;  // A broader one stands before it.
    const bool keeps_deleted =
        family_.keep_deleted_cells == KeepDeletedCells::kTrue ||
        (family_.keep_deleted_cells == KeepDeletedCells::kUntilTtl && !history_.IsPastFamilyTtl(marker));
    if (!keeps_deleted) history_.NoteMarker(marker);
    if (!rules_.drop_markers) return true;
    if (!keeps_deleted || marker.timestamp < earliest_put_) return false;
    const Hidden hidden = history_.ByVersions(marker, family_.max_versions);
    return hidden == Hidden::kNo || (of_family && hidden == Hidden::kRestOfColumn);
  }

  const FamilyOptions& family_;
  const RewriteRules& rules_;
  RowHistory history_;
  int64_t earliest_put_ = INT64_MAX;
  bool column_deleted_ = false;
};

}  // namespace

Status Rewrite(const StoreView& input, const FamilyOptions& family, const RewriteRules& rules, const Pace& pace,
               HFileWriter& output) {
  ReadContext context{.fill_cache = false};
  Sources sources;
  RETURN_IF_ERROR(input.OpenSources({}, context, sources));
  StoreCursor cursor(std::move(sources), context, {}, false);
  Sieve sieve(input, family, rules);
  Buffer row;
  uint64_t unpaced_bytes = 0;
  for (cursor.Start({}); context.status.ok(); cursor.LeaveRow()) {
    row.Assign(cursor.UpcomingRow());
    if (row.empty()) break;
    sieve.BeginRow();
    for (cursor.EnterRow(row.view()); const Cell* cell = cursor.Current(); cursor.Next()) {
      if (sieve.Keeps(*cell)) RETURN_IF_ERROR(output.Add(*cell));
      unpaced_bytes += KeyValueLength(*cell);
      if (unpaced_bytes >= kBytesPerPace && pace) RETURN_IF_ERROR(pace(std::exchange(unpaced_bytes, 0)));
    }
    RETURN_IF_ERROR(context.status);
  }
  return context.status;
}

}  // namespace kasatka
