#pragma once

#include <deque>
#include <map>
#include <utility>

#include "base/executor.h"
#include "base/mutex.h"

namespace kasatka {

// Runs tasks only when told, on the thread that tells it. It keeps a time of its own for the delayed ones.
class ManualExecutor final : public Executor {
 public:
  void Post(Task task) override {
    const MutexLock lock(mu_);
    ready_.push_back(std::move(task));
  }

  void PostAfter(Milliseconds delay, Task task) override {
    const MutexLock lock(mu_);
    delayed_.emplace(now_ + delay, std::move(task));
  }

  // False if no task was ready.
  bool RunOne() {
    Task task;
    {
      const MutexLock lock(mu_);
      if (ready_.empty()) return false;
      task = std::move(ready_.front());
      ready_.pop_front();
    }
    task();
    return true;
  }

  // Also the tasks that these post, but no delayed one.
  void RunAll() {
    while (RunOne()) {
    }
  }

  // Lets time pass in one step, and runs all that is then ready.
  void Advance(Milliseconds duration) {
    {
      const MutexLock lock(mu_);
      now_ += duration;
      while (!delayed_.empty() && delayed_.begin()->first <= now_) {
        ready_.push_back(std::move(delayed_.extract(delayed_.begin()).mapped()));
      }
    }
    RunAll();
  }

 private:
  Mutex mu_;
  Milliseconds now_ GUARDED_BY(mu_){0};
  std::deque<Task> ready_ GUARDED_BY(mu_);
  std::multimap<Milliseconds, Task> delayed_ GUARDED_BY(mu_);
};

}  // namespace kasatka
