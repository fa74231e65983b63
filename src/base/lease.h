#pragma once

#include <atomic>

#include "base/clock.h"
#include "base/status.h"

namespace kasatka {

// The time for which a server is sure that no other has taken over its work. Safe for any number of threads.
class Lease {
 public:
  // It does not hold until it is extended.
  explicit Lease(const Clock& clock) : clock_(clock) {}

  // `end` is on the clock's Uptime().
  void ExtendTo(Milliseconds end) { end_.store(end, std::memory_order_relaxed); }
  void End() { ExtendTo({}); }

  // Success vouches for all that was read or written before the call.
  Status Check() const {
    if (clock_.Uptime() < end_.load(std::memory_order_relaxed)) [[likely]] {
      return {};
    }
    return Error(Code::kUnavailable, "this server has lost touch with ZooKeeper, so another may have taken over");
  }

 private:
  const Clock& clock_;
  std::atomic<Milliseconds> end_{};
};

}  // namespace kasatka
