#include "regionserver/request_rate.h"

#include <cmath>

namespace kasatka {
namespace {

constexpr Milliseconds kQuietAfter{1000};  // Longer than the pause of a client that retries.
constexpr double kShortestCountSeconds = 0.02;
constexpr double kRecentSeconds = 0.5;
constexpr double kUsualSeconds = 10;
constexpr double kDip = 0.8;

}  // namespace

RequestRate::State RequestRate::Look(Instant now) {
  const MutexLock lock(mu_);
  if (has_any_.exchange(false)) last_seen_ = now;
  if (const double seconds = std::chrono::duration<double>(now - counted_at_).count();
      seconds >= kShortestCountSeconds) {
    const double rate = static_cast<double>(count_.exchange(0)) / seconds;
    recent_ = std::lerp(rate, recent_, std::exp(-seconds / kRecentSeconds));
    usual_ = std::lerp(rate, usual_, std::exp(-seconds / kUsualSeconds));
    counted_at_ = now;
  }
  if (now - last_seen_ >= kQuietAfter) return State::kNone;
  return recent_ < kDip * usual_ ? State::kDipping : State::kSteady;
}

}  // namespace kasatka
