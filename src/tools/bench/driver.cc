#include "tools/bench/driver.h"

#include <numeric>

#include "base/clock.h"
#include "base/mutex.h"
#include "net/socket.h"

namespace kasatka::bench {
namespace {

using Seconds = std::chrono::duration<double>;

// A call's end starts the next on the thread that brought the reply. The caller's thread only keeps the time.
class Driver {
 public:
  Driver(const Workload& workload, const Pace& pace) : workload_(workload), pace_(pace), free_lanes_(pace.in_flight) {
    std::iota(free_lanes_.begin(), free_lanes_.end(), 0);
  }

  StatusOr<Measurement> Run(const std::function<bool()>& cancelled) {
    const MutexLock lock(mu_);
    for (StartDueCalls(); !IsOver(Now()) || !IsIdle(); StartDueCalls()) {
      if (cancelled()) failure_.Update(Cancelled());
      const Instant poll = Now() + kCancelPollInterval;
      const bool awaits_turn = has_rate() && !free_lanes_.empty() && !IsOver(Now());
      changed_.WaitUntil(mu_, awaits_turn ? std::min(poll, NextDue()) : poll);
    }
    RETURN_IF_ERROR(failure_);
    measured_.seconds = Seconds(Now() - began_).count();
    return std::move(measured_);
  }

 private:
  static Instant Now() { return SystemClock().Now(); }
  Instant After(double seconds) const {
    return began_ + std::chrono::duration_cast<Instant::duration>(Seconds(seconds));
  }
  bool has_rate() const { return pace_.calls_per_second > 0; }
  Instant NextDue() const REQUIRES(mu_) { return After(static_cast<double>(started_) / pace_.calls_per_second); }
  bool IsIdle() const REQUIRES(mu_) { return std::ssize(free_lanes_) == pace_.in_flight && ending_ == 0; }

  bool IsOver(Instant now) const REQUIRES(mu_) {
    if (!failure_.ok()) return true;
    if (workload_.calls) return started_ == *workload_.calls;
    // A server that has fallen behind the rate gets as long again to catch up.
    if (has_rate()) return NextDue() >= After(pace_.seconds) || now >= After(2 * pace_.seconds);
    return started_ > 0 && now >= After(pace_.seconds);
  }

  void StartDueCalls() REQUIRES(mu_) {
    while (!free_lanes_.empty()) {
      const Instant now = Now();
      const Instant due = has_rate() ? NextDue() : now;
      if (due > now || IsOver(now)) return;
      const int lane = free_lanes_.back();
      free_lanes_.pop_back();
      const uint64_t number = started_++;
      const MutexUnlock unlock(mu_);
      workload_.start(number, lane, [this, lane, due](const StatusOr<int64_t>& rows) { EndCall(lane, due, rows); });
    }
  }

  void EndCall(int lane, Instant due, const StatusOr<int64_t>& rows) {
    const Instant now = Now();
    const MutexLock lock(mu_);
    failure_.Update(rows.status());
    ++measured_.calls;
    measured_.rows += rows.ok() ? *rows : 0;
    measured_.latencies.Add(std::chrono::duration_cast<Latencies::Duration>(now - due));
    const bool was_full = free_lanes_.empty();
    free_lanes_.push_back(lane);
    ++ending_;
    StartDueCalls();
    --ending_;
    if ((was_full && !free_lanes_.empty()) || (IsIdle() && IsOver(Now()))) changed_.NotifyOne();
  }

  const Workload& workload_;
  const Pace& pace_;
  const Instant began_ = Now();

  Mutex mu_;
  CondVar changed_;
  std::vector<int> free_lanes_ GUARDED_BY(mu_);
  uint64_t started_ GUARDED_BY(mu_) = 0;
  int ending_ GUARDED_BY(mu_) = 0;  // Threads in EndCall, which still need this object.
  Status failure_ GUARDED_BY(mu_);
  Measurement measured_ GUARDED_BY(mu_);
};

}  // namespace

StatusOr<Measurement> Drive(const Workload& workload, const Pace& pace, const std::function<bool()>& cancelled) {
  ASSIGN_OR_RETURN(Measurement measured, Driver(workload, pace).Run(cancelled));
  RETURN_IF_ERROR(workload.check_at_end());
  return measured;
}

}  // namespace kasatka::bench
