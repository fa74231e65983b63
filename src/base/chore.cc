#include "base/chore.h"

#include <algorithm>
#include <utility>

namespace kasatka {

void Chore::RunWithin(Milliseconds delay) {
  const MutexLock lock(mu_);
  if (!running_) return Schedule(delay);
  asked_while_running_ = std::min(delay, asked_while_running_.value_or(delay));
}

void Chore::Schedule(Milliseconds delay) {
  Task task = [this, round = round_] { Run(round); };
  delay.count() == 0 ? executor_.Post(std::move(task)) : executor_.PostAfter(delay, std::move(task));
}

void Chore::Run(uint64_t round) {
  const MutexLock lock(mu_);
  if (round != round_) return;
  ++round_;
  running_ = true;
  std::optional<Milliseconds> again;
  {
    const MutexUnlock unlock(mu_);
    again = run_();
  }
  running_ = false;
  for (const auto& delay : {again, std::exchange(asked_while_running_, std::nullopt)}) {
    if (delay) Schedule(*delay);
  }
}

}  // namespace kasatka
