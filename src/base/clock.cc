#include "base/clock.h"

#include <ctime>
#include <thread>

namespace kasatka {
namespace {

class RealClock final : public Clock {
 public:
  int64_t WallMillis() const override {
    return std::chrono::duration_cast<Milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
  }
  Instant Now() const override { return std::chrono::steady_clock::now(); }
  Milliseconds Uptime() const override {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return Milliseconds((time.tv_sec * 1000) + (time.tv_nsec / 1'000'000));
  }
  void Sleep(Milliseconds duration) override { std::this_thread::sleep_for(duration); }
};

}  // namespace

Clock& SystemClock() {
  static RealClock clock;
  return clock;
}

}  // namespace kasatka
