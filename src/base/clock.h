#pragma once

#include <chrono>
#include <cstdint>

namespace kasatka {

using Milliseconds = std::chrono::milliseconds;
using Instant = std::chrono::steady_clock::time_point;

class Clock {
 public:
  virtual ~Clock() = default;

  // Milliseconds since 1970, as in a cell's timestamp. May step back.
  virtual int64_t WallMillis() const = 0;
  virtual Instant Now() const = 0;
  // Unlike Now(), it runs on while the machine is suspended.
  virtual Milliseconds Uptime() const = 0;
  virtual void Sleep(Milliseconds duration) = 0;
};

Clock& SystemClock();

}  // namespace kasatka
