#include "base/thread_pool.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/courtesy.h"

namespace kasatka {

void NameThisThread(const std::string& name) { pthread_setname_np(pthread_self(), name.substr(0, 15).c_str()); }

ThreadPool::ThreadPool(std::string name, size_t max_threads, ThreadPriority priority)
    : name_(std::move(name)), max_threads_(max_threads), priority_(priority) {}

void ThreadPool::Post(Task task) {
  {
    const MutexLock lock(mu_);
    if (stopping_) return;
    ready_.push_back(std::move(task));
    AddThreadIfNeeded();
  }
  work_added_.NotifyOne();
}

void ThreadPool::PostAfter(Milliseconds delay, Task task) {
  {
    const MutexLock lock(mu_);
    if (stopping_) return;
    delayed_.emplace(std::chrono::steady_clock::now() + delay, std::move(task));
    AddThreadIfNeeded();
  }
  work_added_.NotifyAll();  // Each idle thread sleeps until the first deadline, which may have changed.
}

void ThreadPool::Stop() {
  std::vector<std::thread> threads;
  std::multimap<Instant, Task> dropped;
  {
    const MutexLock lock(mu_);
    stopping_ = true;
    threads.swap(threads_);
    dropped.swap(delayed_);
  }
  work_added_.NotifyAll();
  for (std::thread& thread : threads) thread.join();
}

void ThreadPool::AddThreadIfNeeded() {
  const size_t wanted = busy_threads_ + ready_.size() + (delayed_.empty() ? 0 : 1);
  if (threads_.size() < std::min(wanted, max_threads_)) threads_.emplace_back([this] { Work(); });
}

void ThreadPool::Work() {
  NameThisThread(name_);
  SetCourtesy(priority_ == ThreadPriority::kBackground);
  if (priority_ == ThreadPriority::kBackground) setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + 5);

  const MutexLock lock(mu_);
  while (!stopping_ || !ready_.empty()) {
    while (!delayed_.empty() && delayed_.begin()->first <= std::chrono::steady_clock::now()) {
      ready_.push_back(std::move(delayed_.extract(delayed_.begin()).mapped()));
    }
    if (!ready_.empty()) {
      Task task = std::move(ready_.front());
      ready_.pop_front();
      ++busy_threads_;
      {
        const MutexUnlock unlock(mu_);
        std::exchange(task, nullptr)();
      }
      --busy_threads_;
    } else if (delayed_.empty()) {
      work_added_.Wait(mu_);
    } else {
      work_added_.WaitUntil(mu_, delayed_.begin()->first);
    }
  }
}

}  // namespace kasatka
