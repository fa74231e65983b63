#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "base/clock.h"

namespace kasatka {

// Spaces out work, at a rate that may change at any time. Safe for any number of threads.
class RateLimit {
 public:
  // How long the work so far has yet to be paid for.
  Milliseconds Owed(Instant now) const {
    return std::chrono::duration_cast<Milliseconds>(std::max(paid_at_.load(std::memory_order_relaxed), now) - now);
  }

  // Work that took up to `credit` is paid for by that time itself.
  void Charge(Instant now, double amount, double per_second, Milliseconds credit = {}) {
    const auto price =
        std::chrono::duration_cast<Instant::duration>(std::chrono::duration<double>(amount / per_second));
    Instant paid_at = paid_at_.load(std::memory_order_relaxed);
    while (
        !paid_at_.compare_exchange_weak(paid_at, std::max(paid_at, now - credit) + price, std::memory_order_relaxed)) {
    }
  }

 private:
  std::atomic<Instant> paid_at_{};
};

}  // namespace kasatka
