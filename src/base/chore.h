#pragma once

#include <functional>
#include <optional>

#include "base/executor.h"
#include "base/mutex.h"

namespace kasatka {

// Background work that many things may ask for. One run answers all who asked before it began, and no two runs
// overlap. Safe for any number of threads.
class Chore {
 public:
  // `run` returns how soon it wants to run again, if at all. `executor` must stop before this is destroyed.
  Chore(Executor& executor, std::function<std::optional<Milliseconds>()> run)
      : executor_(executor), run_(std::move(run)) {}

  void RunWithin(Milliseconds delay);

 private:
  void Schedule(Milliseconds delay) REQUIRES(mu_);
  void Run(uint64_t round);

  Executor& executor_;
  const std::function<std::optional<Milliseconds>()> run_;

  Mutex mu_;
  uint64_t round_ GUARDED_BY(mu_) = 0;  // The timers of earlier ones do nothing.
  bool running_ GUARDED_BY(mu_) = false;
  std::optional<Milliseconds> asked_while_running_ GUARDED_BY(mu_);
};

}  // namespace kasatka
