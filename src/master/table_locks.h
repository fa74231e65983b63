#pragma once

#include <set>

#include "base/mutex.h"
#include "model/table_name.h"

namespace kasatka {

// Lets one change at a time at each table, whether or not it exists.
class TableLocks {
 public:
  class Lock {
   public:
    Lock(TableLocks& locks, TableName table) : locks_(locks), table_(std::move(table)) {
      const MutexLock lock(locks_.mu_);
      while (!locks_.held_.insert(table_).second) locks_.released_.Wait(locks_.mu_);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() {
      const MutexLock lock(locks_.mu_);
      locks_.held_.erase(table_);
      locks_.released_.NotifyAll();
    }

   private:
    TableLocks& locks_;
    const TableName table_;
  };

 private:
  Mutex mu_;
  CondVar released_;
  std::set<TableName> held_ GUARDED_BY(mu_);
};

}  // namespace kasatka
