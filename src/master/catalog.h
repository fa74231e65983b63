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
  static const RegionInfo& OwnRegion();

  // `check_lease` says whether this is still the only master.
  Catalog(const Runtime& runtime, const ServerName& name, MasterControl* master, std::function<Status()> check_lease);

  // Fences the master that had it, and replays its log. Makes it if the root directory has no tables. Returns
  // the placements, if it has them. If there is no catalog, it begins as `rebuilt`. May be repeated
  // after a failure.
  StatusOr<std::optional<StoredPlacements>> Open(std::optional<CatalogState> rebuilt = {});
  Status Stop() { return host_.Stop(); }

  std::shared_ptr<const CatalogState> State() const;
  RegionServer& host() { return host_; }
  Staging& staging() { return host_.staging(); }

  // Atomic, and durable on return. If the disk fails, the change may stand all the same, and is then in State() and
  // durable once AwaitDurable() succeeds.
  Status Change(const std::function<Status(CatalogState&)>& change);
  Status AwaitDurable();
  // `watcher` is called after each change to the grants, before that returns and before the next begins.
  void WatchGrants(std::function<void()> watcher);
  // The same for the tables and their regions, and it is called once before this returns.
  void WatchTables(std::function<void(const CatalogState&)> watcher);

  // Atomic, and durable after AwaitDurable() or any later change.
  Status WritePlacements(const StoredPlacements& changed, std::span<const std::string> removed);

  // Needs the table's lock. The grants on the families that it has lost go too. `with` is part of the same change.
  Status Put(TableEntry table, const std::function<void(CatalogState&)>& with = {});

  // Returns whether it was on.
  StatusOr<bool> Turn(Switch which, bool on);

 private:
  Status RequireNoTables();
  StatusOr<std::optional<StoredPlacements>> Load();
  Status Write(const CatalogRows& before, const CatalogRows& after);

  const std::function<Status()> check_lease_;
  RegionServer host_;
  bool has_directory_ = false;
  std::shared_ptr<HostedRegion> region_;

  Mutex change_mu_;  // Taken first, and held across I/O.
  std::function<void()> grants_watcher_ GUARDED_BY(change_mu_);
  std::function<void(const CatalogState&)> tables_watcher_ GUARDED_BY(change_mu_);
  mutable Mutex mu_;
  std::shared_ptr<const CatalogState> state_ GUARDED_BY(mu_) = std::make_shared<CatalogState>();
};

}  // namespace kasatka
