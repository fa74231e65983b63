#include "regionserver/request_rate.h"

#include <algorithm>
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
  const double seconds = std::chrono::duration<double>(now - counted_at_).count();
  if (seconds >= kShortestCountSeconds) {
    const double rate = static_cast<double>(count_.exchange(0)) / seconds;
    // A load that has just begun is judged by itself, not by the quiet before it.
    known_seconds_ = seconds > kUsualSeconds ? 0 : std::min(known_seconds_ + seconds, kUsualSeconds);
    recent_ = std::lerp(rate, recent_, std::exp(-seconds / kRecentSeconds));
    usual_ = known_seconds_ == 0 ? 0 : std::lerp(usual_, rate, seconds / known_seconds_);
    counted_at_ = now;
  }
  if (now - last_seen_ >= kQuietAfter) return State::kNone;
  return recent_ < kDip * usual_ ? State::kDipping : State::kSteady;
}

}  // namespace kasatka
