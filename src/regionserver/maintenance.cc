#include "regionserver/maintenance.h"

#include <algorithm>

#include "base/logging.h"
#include "base/text.h"

namespace kasatka {
namespace {

constexpr Milliseconds kMaxStall{10'000};
constexpr Milliseconds kStallPoll{100};
constexpr Milliseconds kFlushRetryDelay{1000};
constexpr int64_t kMinLogSegments = 4;
constexpr int64_t kMaxLogSegments = 32;  // Bounds the time to recover.

uint64_t MaxLogSegments(const Settings& settings, int64_t memstore_limit_bytes) {
  if (settings.max_wal_segments > 0) return settings.max_wal_segments;
  return std::clamp(2 * memstore_limit_bytes / settings.wal_segment_bytes, kMinLogSegments, kMaxLogSegments);
}

}  // namespace

Maintenance::Maintenance(const Runtime& runtime, RegionEnvironment& environment,
                         const AtomicShared<const RegionMap>& regions, const Settings& settings,
                         int64_t memstore_limit_bytes)
    : runtime_(runtime),
      environment_(environment),
      regions_(regions),
      memstore_limit_(memstore_limit_bytes),
      flush_above_(memstore_limit_bytes / 4 * 3),
      max_log_segments_(MaxLogSegments(settings, memstore_limit_bytes)) {}

bool Maintenance::IsFull(Region& region) const {
  const Settings& settings = region.table().settings;
  // A tiny flush size asks for frequent flushes, not for stalls.
  const int64_t region_limit = std::max(settings.flush_bytes * settings.memstore_block_multiplier, 4 * kMiB);
  return region.writer().memstore_bytes() >= region_limit ||
         environment_.memstore_bytes.load(std::memory_order_relaxed) >= memstore_limit_;
}

Status Maintenance::Admit(HostedRegion& hosted, Blocking blocking) {
  Region& region = *hosted.region;
  if (!IsFull(region)) [[likely]] {
    return {};
  }
  if (blocking == Blocking::kForbidden) return WouldBlock();
  for (const Instant deadline = runtime_.clock.Now() + kMaxStall; IsFull(region);) {
    if (stopped_ || runtime_.clock.Now() >= deadline) {
      return Error(Code::kRegionTooBusy, "flushes are not keeping up with writes: {} holds {} of the server's {}",
                   Printable(region.info().name()), FormatByteSize(region.writer().memstore_bytes()),
                   FormatByteSize(environment_.memstore_bytes));
    }
    AfterWrite(hosted);
    const MutexLock lock(mu_);
    flushed_.WaitUntil(mu_, std::chrono::steady_clock::now() + kStallPoll);
  }
  return {};
}

void Maintenance::AfterWrite(HostedRegion& hosted) {
  if (hosted.region->writer().memstore_bytes() >= hosted.region->table().settings.flush_bytes) QueueFlush(hosted);
  if (IsShortOfMemory() && !freeing_memory_ && !freeing_memory_.exchange(true)) {
    runtime_.flusher.Post([this] { FreeMemory(); });
  }
}

void Maintenance::QueueFlush(HostedRegion& hosted) {
  if (hosted.flush_queued.load(std::memory_order_relaxed) || hosted.flush_queued.exchange(true)) return;
  runtime_.flusher.Post([this, hosted = hosted.shared_from_this()] { RunQueuedFlush(hosted); });
}

// Families that hold much less than the rest stay, so that a busy one makes no tiny files in a quiet one.
void Maintenance::RunQueuedFlush(const std::shared_ptr<HostedRegion>& hosted) {
  if (stopped_) return;
  Region& region = *hosted->region;
  const size_t fair_share = region.writer().memstore_bytes() / region.table().families.size();
  if (!Flush(*hosted, [&](size_t, const StoreView& store) { return store.MemStoreBytes() >= fair_share / 2; }).ok()) {
    return runtime_.flusher.PostAfter(kFlushRetryDelay, [this, hosted] { RunQueuedFlush(hosted); });
  }
  hosted->flush_queued = false;
  AfterWrite(*hosted);
}

void Maintenance::FreeMemory() {
  while (!stopped_ && IsShortOfMemory()) {
    const Shared<const RegionMap> regions = regions_.Load();
    const auto largest = std::ranges::max_element(
        *regions, {}, [](const auto& entry) { return entry.second->region->writer().memstore_bytes(); });
    if (largest == regions->end()) break;
    const StatusOr<bool> flushed = Flush(*largest->second);
    if (!flushed.ok()) return runtime_.flusher.PostAfter(kFlushRetryDelay, [this] { FreeMemory(); });
    if (!*flushed) break;
  }
  freeing_memory_ = false;
}

StatusOr<bool> Maintenance::Flush(HostedRegion& hosted, const Region::FlushChoice& choice) {
  StatusOr<bool> flushed = hosted.region->Flush(choice);
  if (!flushed.ok()) {
    LogError("cannot flush {}: {}", Printable(hosted.region->info().name()), flushed.status().message());
  } else if (*flushed) {
    flushed_.NotifyAll();
    QueueDueCompactions(hosted);
    AfterNewLogSegment();
  }
  return flushed;
}

void Maintenance::AfterNewLogSegment() {
  if (!trim_queued_.exchange(true)) runtime_.flusher.Post([this] { TrimLog(); });
}

void Maintenance::TrimLog() {
  trim_queued_ = false;
  if (stopped_) return;
  // Read first: a write that no region shows yet goes to this segment or a later one.
  const uint64_t newest = environment_.log.CurrentSegment();
  const uint64_t oldest_allowed = newest - std::min(newest, max_log_segments_ - 1);
  const auto is_too_old = [&](size_t, const StoreView& store) {
    return std::ranges::any_of(store.memstores,
                               [&](const auto& one) { return one->first_log_segment < oldest_allowed; });
  };
  uint64_t needed = newest;
  for (const Shared<const RegionMap> regions = regions_.Load(); const auto& [name, hosted] : *regions) {
    RegionWriter& writer = hosted->region->writer();
    if (writer.FirstLogSegment() < oldest_allowed) std::ignore = Flush(*hosted, is_too_old);
    needed = std::min(needed, writer.FirstLogSegment());
  }
  if (const Status status = environment_.log.RetireSegmentsBefore(needed); !status.ok()) {
    LogWarning("cannot trim the log: {}", status.message());
  }
}

void Maintenance::QueueDueCompactions(HostedRegion& hosted) {
  for (size_t family = 0; family < hosted.region->table().families.size(); ++family) QueueIfDue(hosted, family);
}

void Maintenance::QueueIfDue(HostedRegion& hosted, size_t family) {
  if (compactions_on_ && hosted.region->table().compaction_enabled && hosted.region->NeedsCompaction(family)) {
    QueueCompaction(hosted, family, Compaction::kMinor);
  }
}

bool Maintenance::SwitchCompactions(bool on) {
  const bool was_on = compactions_on_.exchange(on);
  if (!on) CancelQueuedCompactions();
  for (const Shared<const RegionMap> regions = regions_.Load(); const auto& [name, hosted] : *regions) {
    if (!was_on) QueueDueCompactions(*hosted);
  }
  return was_on;
}

void Maintenance::QueueCompaction(HostedRegion& hosted, size_t family, Compaction kind) {
  ++hosted.compactions(kind);
  runtime_.compactor.Post([this, hosted = hosted.shared_from_this(), family, kind, queue = compaction_queue_.load()] {
    const Status status =
        stopped_ || queue != compaction_queue_ ? Status(Code::kUnavailable) : hosted->region->Compact(family, kind);
    if (status.ok()) {
      QueueIfDue(*hosted, family);
    } else if (status.code() != Code::kUnavailable && status.code() != Code::kNotServingRegion) {
      LogError("cannot compact {}: {}", Printable(hosted->region->info().name()), status.message());
    }
    --hosted->compactions(kind);
  });
}

void Maintenance::Stop() {
  stopped_ = true;
  flushed_.NotifyAll();
  for (const Shared<const RegionMap> regions = regions_.Load(); const auto& [name, hosted] : *regions) {
    hosted->region->StopCompacting();
  }
}

}  // namespace kasatka
