#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/mutex.h"
#include "regionserver/hosted_region.h"
#include "regionserver/runtime.h"

namespace kasatka {

// Decides when regions flush and compact and when the log is trimmed, and holds writers back when flushes cannot keep
// up. Nothing runs unless writes give it cause. Safe for any number of threads.
class Maintenance {
 public:
  Maintenance(const Runtime& runtime, RegionEnvironment& environment, const AtomicShared<const RegionMap>& regions,
              const Settings& settings, int64_t memstore_limit_bytes);

  // Before a write. Waits a while for room, and then fails with kRegionTooBusy.
  Status Admit(HostedRegion& hosted, Blocking blocking);
  void AfterWrite(HostedRegion& hosted);
  void AfterNewLogSegment();

  // Flushes on the calling thread, and queues what that makes due.
  StatusOr<bool> Flush(HostedRegion& hosted, const Region::FlushChoice& choice = {});

  // It shows in the region's load from before this returns until it is done.
  void QueueCompaction(HostedRegion& hosted, size_t family, Compaction kind);
  void QueueDueCompactions(HostedRegion& hosted);

  // Whether compactions start with no one asking. Returns whether they did.
  bool SwitchCompactions(bool on);

  // Those that have not begun do nothing.
  void CancelQueuedCompactions() { ++compaction_queue_; }

  // Queued work does nothing from now on.
  void Stop();

 private:
  bool IsFull(Region& region) const;
  bool IsShortOfMemory() const { return environment_.memstore_bytes.load(std::memory_order_relaxed) >= flush_above_; }
  void QueueFlush(HostedRegion& hosted);
  void RunQueuedFlush(const std::shared_ptr<HostedRegion>& hosted);
  void QueueIfDue(HostedRegion& hosted, size_t family);
  void FreeMemory();
  void TrimLog();

  const Runtime runtime_;
  RegionEnvironment& environment_;
  const AtomicShared<const RegionMap>& regions_;
  const int64_t memstore_limit_;
  const int64_t flush_above_;
  const uint64_t max_log_segments_;

  std::atomic<bool> freeing_memory_ = false;
  std::atomic<bool> trim_queued_ = false;
  std::atomic<bool> compactions_on_ = true;
  std::atomic<uint64_t> compaction_queue_ = 0;  // Changes when the queue is cancelled.
  std::atomic<bool> stopped_ = false;

  Mutex mu_;
  CondVar flushed_;
};

}  // namespace kasatka
