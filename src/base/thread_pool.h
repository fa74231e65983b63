#pragma once

#include <deque>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "base/executor.h"
#include "base/mutex.h"

namespace kasatka {

enum class ThreadPriority : uint8_t { kNormal, kBackground };

// Names the calling thread for top and perf.
void NameThisThread(const std::string& name);

// Starts threads only as work needs them, so an idle pool costs nothing.
class ThreadPool final : public Executor {
 public:
  ThreadPool(std::string name, size_t max_threads, ThreadPriority priority = ThreadPriority::kNormal);
  ~ThreadPool() override { Stop(); }

  void Post(Task task) override;
  void PostAfter(Milliseconds delay, Task task) override;

  // Runs what is queued, drops what is delayed, and joins the threads. Later tasks are dropped.
  void Stop();

 private:
  void AddThreadIfNeeded() REQUIRES(mu_);
  void Work();

  const std::string name_;
  const size_t max_threads_;
  const ThreadPriority priority_;

  Mutex mu_;
  CondVar work_added_;
  std::deque<Task> ready_ GUARDED_BY(mu_);
  std::multimap<Instant, Task> delayed_ GUARDED_BY(mu_);
  std::vector<std::thread> threads_ GUARDED_BY(mu_);
  size_t busy_threads_ GUARDED_BY(mu_) = 0;
  bool stopping_ GUARDED_BY(mu_) = false;
};

}  // namespace kasatka
