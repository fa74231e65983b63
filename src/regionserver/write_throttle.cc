#include "regionserver/write_throttle.h"

#include <algorithm>

namespace kasatka {
namespace {

// The rate at a pressure of a half. It has no bound towards 0, and nears nothing towards 1.
constexpr double kMiddleBytesPerSecond = 64.0 * kMiB;
constexpr double kMaxPressure = 0.98;
constexpr Milliseconds kLongestSleep{1000};

constexpr double kServerSlowsAt = 0.8;  // Parts of each limit.
constexpr double kRegionSlowsAt = 0.6;
constexpr double kBacklogSlowsAt = 0.75;
constexpr double kBacklogSlowestAt = 1.75;  // Any nearer, and one more file would halve the rate.

double Between(double value, double low, double high) { return (value - low) / (high - low); }

}  // namespace

double WriteThrottle::ServerPressure() const {
  return Between(static_cast<double>(memory_.memstore_bytes()) / static_cast<double>(memory_.memstore_limit()),
                 kServerSlowsAt, 1);
}

double WriteThrottle::RegionPressure(HostedRegion& hosted) {
  const Settings& settings = hosted.region->table().settings;
  // A tiny flush size asks for frequent flushes, not for stalls; and a region must be able to reach it.
  const int64_t limit =
      std::max(settings.flush_bytes * std::max<int64_t>(settings.memstore_block_multiplier, 2), 4 * kMiB);
  const double fill = static_cast<double>(hosted.region->writer().memstore_bytes()) / static_cast<double>(limit);
  const double backlog = hosted.file_backlog.load(std::memory_order_relaxed);
  return std::max(Between(fill, kRegionSlowsAt, 1),
                  std::min(Between(backlog, kBacklogSlowsAt, kBacklogSlowestAt), kMaxPressure));
}

Status WriteThrottle::Admit(HostedRegion& hosted, size_t bytes, Blocking blocking) {
  if (std::max(ServerPressure(), RegionPressure(hosted)) <= 0) [[likely]] {
    return {};
  }
  while (std::max(ServerPressure(), RegionPressure(hosted)) >= 1) {
    if (blocking == Blocking::kForbidden) return WouldBlock();
    flusher_.AfterWrite(hosted);
    if (const Status flushed = flusher_.AwaitFlush(); !flushed.ok()) {
      return Error(Code::kRegionTooBusy, "memory is full of writes: {}", flushed.message());
    }
  }
  const double server = ServerPressure();
  const double region = RegionPressure(hosted);
  return Slow(server > region ? server_limit_ : hosted.write_limit, std::max(server, region), bytes, blocking);
}

Status WriteThrottle::Slow(RateLimit& limit, double pressure, size_t bytes, Blocking blocking) {
  if (pressure <= 0) return {};
  const Instant now = clock_.Now();
  const Milliseconds wait = limit.Owed(now);
  if (wait.count() > 0 && blocking == Blocking::kForbidden) return WouldBlock();
  pressure = std::min(pressure, kMaxPressure);
  if (wait < kLongestSleep)
    limit.Charge(now, static_cast<double>(bytes), kMiddleBytesPerSecond * (1 - pressure) / pressure);
  if (wait.count() > 0) clock_.Sleep(std::min(wait, kLongestSleep));
  return {};
}

}  // namespace kasatka
