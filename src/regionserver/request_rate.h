#pragma once

#include <atomic>
#include <cstdint>

#include "base/clock.h"
#include "base/mutex.h"

namespace kasatka {

// Tells background work how the server's requests are faring. Safe for any number of threads.
class RequestRate {
 public:
  enum class State : uint8_t {
    kNone,
    kSteady,
    kDipping,  // Well below their usual rate, perhaps for lack of disk or cores.
  };

  // For each row.
  void Note() {
    thread_local uint32_t rows = 0;
    if (!has_any_.load(std::memory_order_relaxed)) has_any_.store(true, std::memory_order_relaxed);
    if (++rows % kRowsPerCount == 0) count_.fetch_add(1, std::memory_order_relaxed);
  }

  // It learns what is usual only from being asked now and then.
  State Look(Instant now);

 private:
  static constexpr uint32_t kRowsPerCount = 32;  // So that threads seldom write to shared memory.

  std::atomic<bool> has_any_ = false;
  std::atomic<uint64_t> count_ = 0;

  Mutex mu_;
  Instant last_seen_ GUARDED_BY(mu_);
  Instant counted_at_ GUARDED_BY(mu_);
  double recent_ GUARDED_BY(mu_) = 0;  // Counts a second, as is the next.
  double usual_ GUARDED_BY(mu_) = 0;
  double known_seconds_ GUARDED_BY(mu_) = 0;  // Over which that is the mean.
};

}  // namespace kasatka
