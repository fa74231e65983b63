#pragma once

#include <set>
#include <string>
#include <utility>

#include "base/mutex.h"

namespace kasatka {

// Lets one change at a time at each table or snapshot, whether or not it exists.
class NamedLocks {
 public:
  class Lock {
   public:
    Lock(NamedLocks& locks, std::string name) : locks_(locks), name_(std::move(name)) {
      const MutexLock lock(locks_.mu_);
      while (!locks_.held_.insert(name_).second) locks_.released_.Wait(locks_.mu_);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() {
      const MutexLock lock(locks_.mu_);
      locks_.held_.erase(name_);
      locks_.released_.NotifyAll();
    }

   private:
    NamedLocks& locks_;
    const std::string name_;
  };

 private:
  Mutex mu_;
  CondVar released_;
  std::set<std::string> held_ GUARDED_BY(mu_);
};

}  // namespace kasatka
