#pragma once

#include "base/rate_limit.h"
#include "regionserver/flusher.h"
#include "regionserver/hosted_region.h"
#include "regionserver/memory_budget.h"

namespace kasatka {

// Slows writers by degrees as flushes or compactions fall behind, so that they settle at what the disk can take and do
// not run into a wall. Safe for any number of threads.
class WriteThrottle {
 public:
  WriteThrottle(Clock& clock, const MemoryBudget& memory, Flusher& flusher)
      : clock_(clock), memory_(memory), flusher_(flusher) {}

  // Before a write. Fails only if memory is full and flushes fail.
  Status Admit(HostedRegion& hosted, size_t bytes, Blocking blocking);

 private:
  // Each is 0 where slowing begins, and 1 where writers must wait.
  double ServerPressure() const;
  static double RegionPressure(HostedRegion& hosted);

  Status Slow(RateLimit& limit, double pressure, size_t bytes, Blocking blocking);

  Clock& clock_;
  const MemoryBudget& memory_;
  Flusher& flusher_;
  RateLimit server_limit_;
};

}  // namespace kasatka
