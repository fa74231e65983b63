#pragma once

#include <atomic>
#include <cstdint>

#include "base/clock.h"

namespace kasatka {

// Stands still until it is moved, or slept on. Safe for any number of threads.
class FakeClock final : public Clock {
 public:
  explicit FakeClock(int64_t wall_millis = 1'700'000'000'000) : wall_millis_(wall_millis) {}

  int64_t WallMillis() const override { return wall_millis_; }
  Instant Now() const override { return Instant(Milliseconds(elapsed_millis_.load())); }
  Milliseconds Uptime() const override { return Milliseconds(elapsed_millis_.load()); }
  void Sleep(Milliseconds duration) override { Advance(duration); }

  void Advance(Milliseconds duration) {
    wall_millis_ += duration.count();
    elapsed_millis_ += duration.count();
  }

  // Steps the wall clock alone, either way.
  void SetWallMillis(int64_t wall_millis) { wall_millis_ = wall_millis; }

 private:
  std::atomic<int64_t> wall_millis_;
  std::atomic<int64_t> elapsed_millis_ = 0;
};

}  // namespace kasatka
