#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/mutex.h"
#include "coordination/znodes.h"
#include "coordination/zookeeper.h"

namespace kasatka {

using TableStates = std::map<std::string, TableState>;  // By name.

// Keeps a znode with each table's state. HBase's 1.x clients read it before they look for a region again, and take a
// table with none for deleted. Safe for any number of threads.
class TableMirror {
 public:
  void Want(TableStates states);

  // Writes what has changed, and the first time whatever the last master left different. Repeat it after a failure.
  Status Update(ZooKeeper& session, const Znodes& znodes);

 private:
  Mutex mu_;  // Held across calls to ZooKeeper.
  std::optional<TableStates> wanted_ GUARDED_BY(mu_);
  // With no state where that is not known.
  std::optional<std::map<std::string, std::optional<TableState>>> written_ GUARDED_BY(mu_);
};

}  // namespace kasatka
