#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/chore.h"
#include "base/lease.h"
#include "coordination/table_mirror.h"
#include "coordination/znodes.h"
#include "coordination/zookeeper.h"
#include "model/cluster_view.h"

namespace kasatka {

// One run of one server in a cluster: its znode, the lease that goes with that, and its view of the others. The calls
// that return a status wait for ZooKeeper, and may be repeated. Safe for any number of threads.
class Membership {
 public:
  enum class Role : uint8_t { kMaster, kRegionServer };
  using RegionServersWatcher = std::function<void(std::span<const ServerName>)>;

  struct Options {
    std::string servers;  // "host:port,..."
    Milliseconds session_timeout{};
    Znodes znodes;
    uint16_t web_port = 0;
    std::function<void()> on_view_change;           // Must not wait.
    std::function<void(const Status& why)> on_end;  // This run has lost its place for good.
  };

  // `executor` needs two threads that nothing else uses, so that no load delays the lease. It must stop first.
  Membership(const Clock& clock, Executor& executor, Options options);

  // A master begins by standing by. `first` may keep it from joining.
  Status Join(Role role, const ServerName& name, const std::function<Status(ZooKeeper&, const Znodes&)>& first);

  // Returns the master's epoch, which is higher than that of any before it; or nothing if another is active.
  StatusOr<std::optional<uint64_t>> TryToLead();
  Status PublishCatalog(const std::string& cluster_id);
  // Waits for one try. If that fails, it goes on trying in the background.
  void PublishTables(TableStates states);
  // Calls it before this returns, and then whenever they may have changed; one call at a time.
  Status WatchRegionServers(RegionServersWatcher watcher);

  const Lease& lease() const { return lease_; }
  ClusterView View() const;

 private:
  Status Renew();
  std::optional<Milliseconds> KeepLease();
  void End(const Status& why);
  std::string OwnZnode() const;
  Status Refresh();
  StatusOr<std::vector<ServerName>> ServersUnder(const std::string& path);

  const Clock& clock_;
  const Options options_;
  Lease lease_;
  Chore renewing_;
  Chore refreshing_;
  TableMirror tables_;
  ServerName name_;       // Set, as is the session, before anything else runs.
  bool in_touch_ = true;  // Of renewing_, as is the next.
  Milliseconds renewed_at_{};

  Mutex refresh_mu_;  // Taken first.
  RegionServersWatcher watcher_ GUARDED_BY(refresh_mu_);

  mutable Mutex mu_;
  std::string own_znode_ GUARDED_BY(mu_);  // Empty until it has joined.
  ClusterView view_ GUARDED_BY(mu_);

  std::unique_ptr<ZooKeeper> session_;  // Last, since its threads call the rest.
};

}  // namespace kasatka
