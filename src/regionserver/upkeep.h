#pragma once

#include <cstdint>

#include "regionserver/compactor.h"
#include "regionserver/flusher.h"
#include "regionserver/hosted_region.h"
#include "regionserver/runtime.h"

namespace kasatka {

// The work that falls due with time and not with writes: flushing old edits, dropping expired files, compacting away
// what was deleted, and periodic major compactions. A region is looked at only when something may be due for it.
// Safe for any number of threads.
class Upkeep {
 public:
  Upkeep(const Runtime& runtime, Flusher& flusher, Compactor& compactor)
      : runtime_(runtime), flusher_(flusher), compactor_(compactor) {}

  void AfterWrite(HostedRegion& hosted, bool deletes) {
    const bool is_first = hosted.unflushed_since_millis.load(std::memory_order_relaxed) == 0;
    if (!is_first && (!deletes || hosted.has_new_deletes.load(std::memory_order_relaxed))) [[likely]] {
      return;
    }
    if (is_first) hosted.unflushed_since_millis = runtime_.clock.WallMillis();
    if (deletes) hosted.has_new_deletes = true;
    Plan(hosted);
  }

  // Once it has opened, and whenever its files change.
  void Plan(HostedRegion& hosted);

 private:
  // When each kind of work is next due for a family.
  struct Due {
    int64_t expired_files;
    int64_t major;
  };

  static Due DueFor(const HostedRegion& hosted, const StoreView& store, size_t family);
  void Look(HostedRegion& hosted);
  void FlushIfDue(HostedRegion& hosted, int64_t now);

  const Runtime runtime_;
  Flusher& flusher_;
  Compactor& compactor_;
};

}  // namespace kasatka
