#pragma once

#include <algorithm>

#include "base/clock.h"

namespace kasatka::hdfs {

// Pauses that double from a millisecond, for what usually happens at once.
class Backoff {
 public:
  Backoff(Clock& clock, Milliseconds patience, Milliseconds longest_pause)
      : clock_(clock), deadline_(clock.Now() + patience), longest_pause_(longest_pause) {}

  bool expired() const { return clock_.Now() >= deadline_; }

  // False, with no pause, once the patience is spent.
  bool Pause() {
    if (expired()) return false;
    clock_.Sleep(pause_);
    pause_ = std::min(pause_ * 2, longest_pause_);
    return true;
  }

 private:
  Clock& clock_;
  const Instant deadline_;
  const Milliseconds longest_pause_;
  Milliseconds pause_{1};
};

}  // namespace kasatka::hdfs
