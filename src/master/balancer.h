#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "base/chore.h"
#include "master/assigner.h"
#include "master/failover.h"

namespace kasatka {

// Moves regions that are open: home to a server that is back, from those with too much, and off those that are going.
// Safe for any number of threads.
class Balancer {
 public:
  struct Outcome {
    bool ran = false;  // Not while it is switched off, or regions are on their way to a server.
    size_t moves = 0;
  };

  Balancer(const Runtime& runtime, const Settings& settings, Catalog& catalog, Servers& servers, Assigner& assigner,
           Failover& failover);

  // From then on it also runs by itself.
  void RunWithin(Milliseconds delay) { chore_.RunWithin(delay); }

  // Each returns when its moves are done.
  StatusOr<Outcome> Balance(bool dry_run);
  // To any other server, if none is named.
  Status Move(const RegionInfo& region, std::optional<ServerName> to);
  // The server is about to stop. If there is no other, its regions stay.
  Status Leave(const ServerName& server);
  // No server at these addresses gets regions, until it is recommissioned.
  Status Decommission(std::span<const ServerName> servers, bool offload);
  Status Recommission(const ServerName& server, std::span<const RegionInfo> regions);

 private:
  // With the server that each leaves.
  using Moves = std::vector<std::pair<ServerName, Assigner::Move>>;

  std::optional<Moves> Plan(std::vector<ServerName> eligible) REQUIRES(mu_);
  absl::flat_hash_map<std::string, Layout::Region> Measure(const LoadsByServer& loads) REQUIRES(mu_);
  Status Drain(const ServerName& server);
  Status MoveByTurns(const Moves& moves);
  Status MoveNow(std::span<const Assigner::Move> moves);

  const Runtime runtime_;
  Catalog& catalog_;
  Servers& servers_;
  Assigner& assigner_;
  Failover& failover_;
  Chore chore_;

  Mutex mu_;                                                             // Held while it balances.
  absl::flat_hash_map<std::string, uint64_t> requests_ GUARDED_BY(mu_);  // Of each region, as last counted.
  Instant counted_at_ GUARDED_BY(mu_);
};

}  // namespace kasatka
