#pragma once

#include <functional>
#include <memory>
#include <string>

#include "master/catalog_rows.h"
#include "master/catalog_state.h"
#include "regionserver/region_server.h"

namespace kasatka {

// The one durable record of namespaces, tables and regions. It is kept in a region of its own, with its own log, and
// whole in memory. Safe for any number of threads.
class Catalog {
 public:
  Catalog(const Runtime& runtime, const ServerName& name, MasterControl& master);

  // Fences the master that had it, and replays its log. Makes it if the root directory has no tables.
  Status Open();
  Status Stop() { return host_.Stop(); }

  std::shared_ptr<const CatalogState> State() const;
  Staging& staging() { return host_.staging(); }

  // Atomic, and durable on return. If the disk fails, the change may stand all the same, and is then in State() and
  // durable once AwaitDurable() succeeds.
  Status Change(const std::function<Status(CatalogState&)>& change);
  Status AwaitDurable() { return host_.AwaitWritten(); }

  // Needs the table's lock.
  Status Put(TableEntry table);

  // Returns whether it was on.
  StatusOr<bool> Turn(Switch which, bool on);

 private:
  Status CreateIfMissing();
  Status Load();
  Status Write(const CatalogRows& before, const CatalogRows& after);

  RegionServer host_;
  std::shared_ptr<HostedRegion> region_;

  Mutex change_mu_;  // Taken first, and held across I/O.
  mutable Mutex mu_;
  std::shared_ptr<const CatalogState> state_ GUARDED_BY(mu_);
};

}  // namespace kasatka
