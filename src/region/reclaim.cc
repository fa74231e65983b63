#include "region/reclaim.h"

#include <algorithm>

#include "region/locality.h"

namespace kasatka {
namespace {

constexpr double kManyDeletes = 0.25;
constexpr float kLocalEnough = 0.9F;
constexpr double kCatchUpShareOfPeriod = 1.0 / 7;

bool IsFullyCompacted(const StoreFiles& files) {
  return files.size() == 1 && files.front()->info().origin.major_compaction && !files.front()->entry().half;
}

}  // namespace

int64_t ExpiryOf(const StoreFile& file, const FamilyOptions& family) {
  if (!family.ttl_millis || family.min_versions > 0) return kNeverMillis;
  return std::min(file.info().max_timestamp, kNeverMillis - *family.ttl_millis - 1) + *family.ttl_millis + 1;
}

bool HasManyDeletes(const StoreView& store, const FamilyOptions& family) {
  if (family.keep_deleted_cells != KeepDeletedCells::kFalse || family.settings.major_compaction_period.count() == 0)
    return false;
  double family_markers = 0;
  double column_markers = 0;
  double rows = 0;
  double cells = 0;
  for (const auto& memstore : store.memstores) {
    family_markers += static_cast<double>(memstore->delete_family_count());
    column_markers += static_cast<double>(memstore->delete_column_count());
  }
  for (const auto& file : store.files) {
    const FileInfo& info = file->info();
    const double share = static_cast<double>(file->bytes()) / static_cast<double>(file->entry().size);
    const uint64_t cell_count = file->reader().trailer().cell_count;
    const uint64_t row_count = info.row_count > 0 ? info.row_count : cell_count;
    family_markers += share * static_cast<double>(info.delete_family_count);
    column_markers += share * static_cast<double>(info.delete_column_count);
    rows += share * static_cast<double>(row_count - std::min(row_count, info.delete_family_count));
    cells += share * static_cast<double>(cell_count -
                                         std::min(cell_count, info.delete_family_count + info.delete_column_count));
  }
  return !store.files.empty() &&
         (family_markers / std::max(rows, 1.0)) + (column_markers / std::max(cells, 1.0)) >= kManyDeletes;
}

int64_t NextMajorCompaction(const StoreView& store, const FamilyOptions& family, std::string_view host, double stagger,
                            int64_t opened_at) {
  const auto period = static_cast<double>(family.settings.major_compaction_period.count());
  if (store.files.empty() || period == 0) return kNeverMillis;
  const bool may_expire = family.ttl_millis || store.files.front()->info().max_tags_length > 0;
  Locality locality;
  locality.Add(store.files);
  if (IsFullyCompacted(store.files) && !may_expire && locality.Of(host) >= kLocalEnough) return kNeverMillis;

  int64_t oldest = kNeverMillis / 2;
  for (const auto& file : store.files) oldest = std::min(oldest, file->info().origin.created_millis);
  const double wait = period * (1 + (family.settings.major_compaction_jitter * ((2 * stagger) - 1)));
  return std::max(oldest + static_cast<int64_t>(wait),
                  opened_at + static_cast<int64_t>(stagger * period * kCatchUpShareOfPeriod));
}

}  // namespace kasatka
