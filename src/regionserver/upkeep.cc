#include "regionserver/upkeep.h"

#include <algorithm>

#include "base/checksum.h"
#include "region/reclaim.h"

namespace kasatka {
namespace {

constexpr int64_t kSoonestMillis = 5'000;         // Which also keeps work that does not succeed from spinning.
constexpr int64_t kLatestMillis = 6 * 3'600'000;  // Else the timers of looks that were brought forward would pile up.

// Deletes come in bursts, and one compaction should cover a burst.
constexpr int64_t kAfterDeletesMillis = 30'000;

// A compaction keeps the markers that an open scanner does not see, so the next try waits this much longer.
constexpr int64_t kAfterMajorMillis = 600'000;

// A damaged file or a full disk would fail the next try too, after as much work.
constexpr int64_t kAfterFailureMillis = 600'000;

double StaggerOf(const RegionInfo& region, std::string_view family) {
  return static_cast<double>(Crc32c(family, Crc32c(region.name()))) / UINT32_MAX;
}

}  // namespace

Upkeep::Due Upkeep::DueFor(const HostedRegion& hosted, const StoreView& store, size_t family) {
  const FamilyOptions& options = hosted.region->table().families[family];
  Due due{.expired_files = kNeverMillis,
          .major = NextMajorCompaction(store, options, hosted.host, StaggerOf(hosted.region->info(), options.name),
                                       hosted.opened_millis)};
  for (const auto& file : store.files) due.expired_files = std::min(due.expired_files, ExpiryOf(*file, options));
  if (HasManyDeletes({.files = store.files}, options)) {
    // From the first file that has any, or a steady stream of flushes would put it off for ever.
    const auto has_markers = [](const auto& file) {
      return file->info().delete_family_count + file->info().delete_column_count > 0;
    };
    const FileOrigin& origin = (*std::ranges::find_if(store.files, has_markers))->info().origin;
    const int64_t since = std::min(origin.created_millis, kNeverMillis / 2);
    due.major = std::min(due.major, since + (origin.major_compaction ? kAfterMajorMillis : kAfterDeletesMillis));
  }
  due.major = std::max(due.major, hosted.compaction_failed_millis + kAfterFailureMillis);
  return due;
}

void Upkeep::Plan(HostedRegion& hosted) {
  const int64_t now = runtime_.clock.WallMillis();
  int64_t next = hosted.has_new_deletes ? now + kAfterDeletesMillis : kNeverMillis;
  const int64_t flush_period = hosted.region->table().settings.flush_period.count();
  if (const int64_t since = hosted.unflushed_since_millis; since != 0 && flush_period > 0)
    next = std::min(next, since + flush_period);
  const Shared<const RegionView> view = hosted.region->contents().View();
  for (size_t family = 0; family < view->stores.size() && compactor_.IsAutomatic(hosted); ++family) {
    const Due due = DueFor(hosted, view->stores[family], family);
    next = std::min({next, due.expired_files, due.major});
  }
  if (next == kNeverMillis) return;

  next = std::clamp(next, now + kSoonestMillis, now + kLatestMillis);
  int64_t planned = hosted.next_look_millis;
  do {
    if (planned <= next) return;
  } while (!hosted.next_look_millis.compare_exchange_weak(planned, next));
  runtime_.chores.PostAfter(Milliseconds(next - now), [this, weak = hosted.weak_from_this(), next]() mutable {
    const std::shared_ptr<HostedRegion> alive = weak.lock();
    if (alive && alive->next_look_millis.compare_exchange_strong(next, kNeverMillis)) Look(*alive);
  });
}

void Upkeep::Look(HostedRegion& hosted) {
  if (!hosted.region->contents().CheckServing().ok()) return;
  const int64_t now = runtime_.clock.WallMillis();
  const Shared<const RegionView> view = hosted.region->contents().View();
  FlushIfDue(hosted, now);
  for (size_t family = 0; family < view->stores.size() && compactor_.IsAutomatic(hosted); ++family) {
    const Due due = DueFor(hosted, view->stores[family], family);
    if (due.expired_files <= now && hosted.compactions(Compaction::kMajor) == 0) {
      compactor_.Queue(hosted, family, Compaction::kOfExpiredFiles);
    }
    if (due.major <= now && hosted.compactions(Compaction::kMajor) == 0)
      compactor_.Queue(hosted, family, Compaction::kMajor);
  }
  // The end of a compaction plans the next look. After one that fails, that is left to the next write.
  if (hosted.unflushed_since_millis != 0 ||
      hosted.compactions(Compaction::kMajor) + hosted.compactions(Compaction::kMinor) == 0) {
    Plan(hosted);
  }
}

void Upkeep::FlushIfDue(HostedRegion& hosted, int64_t now) {
  const TableOptions& table = hosted.region->table();
  // First, so that a write from now on sets them again.
  const bool has_deletes = hosted.has_new_deletes.exchange(false);
  const int64_t since = hosted.unflushed_since_millis.exchange(0);
  if (since == 0 || hosted.region->writer().memstore_bytes() == 0) return;
  const bool is_old = table.settings.flush_period.count() > 0 && now - since >= table.settings.flush_period.count();
  hosted.unflushed_since_millis = is_old ? now : since;
  if (!is_old && !has_deletes) return;

  const auto is_due = [&table, is_old, may_compact = compactor_.IsAutomatic(hosted)](size_t family,
                                                                                     const StoreView& store) {
    const FamilyOptions& options = table.families[family];
    return is_old ||
           (may_compact && HasManyDeletes(store, options) && !HasManyDeletes({.files = store.files}, options));
  };
  runtime_.flusher.Post(
      [this, hosted = hosted.shared_from_this(), is_due] { std::ignore = flusher_.Flush(*hosted, is_due); });
}

}  // namespace kasatka
