#include "base/courtesy.h"

#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

namespace kasatka {
namespace {

constexpr size_t kRequestsPerLook = 64;
constexpr size_t kMostSwitchesToWait = 52;  // In as many requests.

std::atomic<bool> adapts = false;

struct Habit {
  size_t requests = 0;
  int64_t switches = 0;
  std::optional<bool> waits_its_turn;
};

thread_local Habit habit;

}  // namespace

void AdaptCourtesy() { adapts = true; }

void SetCourtesy(bool waits_its_turn) {
  if (!adapts || std::exchange(habit.waits_its_turn, waits_its_turn) == waits_its_turn) return;
  const sched_param none{};
  sched_setscheduler(0, waits_its_turn ? SCHED_BATCH : SCHED_OTHER, &none);
}

void NoteRequests(size_t count) {
  if ((habit.requests += count) < kRequestsPerLook || !adapts) return;
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  const int64_t total = usage.ru_nvcsw + usage.ru_nivcsw;
  const auto switches = static_cast<size_t>(total - std::exchange(habit.switches, total));
  SetCourtesy(switches * kRequestsPerLook <= std::exchange(habit.requests, 0) * kMostSwitchesToWait);
}

}  // namespace kasatka
