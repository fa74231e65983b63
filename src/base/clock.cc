#include "base/clock.h"

#include <thread>

namespace kasatka {
namespace {

class RealClock final : public Clock {
 public:
  int64_t WallMillis() const override {
    return std::chrono::duration_cast<Milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
  }
  Instant Now() const override { return std::chrono::steady_clock::now(); }
  void Sleep(Milliseconds duration) override { std::this_thread::sleep_for(duration); }
};

}  // namespace

Clock& SystemClock() {
  static RealClock clock;
  return clock;
}

}  // namespace kasatka
