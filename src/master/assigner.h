#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "master/catalog.h"
#include "master/placements.h"
#include "master/servers.h"

namespace kasatka {

// Gets regions open on servers and closed again. A region has a goal, and one thread at a time takes its next step
// towards that: fence its dead server, close it, or open it. Any thread may, so failover waits for no table's lock.
// Safe for any number of threads; but goals are set only under the table's lock.
class Assigner {
 public:
  struct Move {
    std::string region;            // Its encoded name.
    std::optional<ServerName> to;  // Unless it is to go home or, failing that, anywhere.
    bool becomes_home = false;
  };
  using Visitor = std::function<Status(RegionControl& server, size_t region)>;

  Assigner(const Runtime& runtime, Catalog& catalog, Servers& servers)
      : runtime_(runtime), catalog_(catalog), servers_(servers) {}

  // Takes over from the last master.
  void Load(StoredPlacements stored);

  // Each returns when it is done or has failed. One region's failure keeps no other from its goal.
  Status Open(std::span<const RegionAssignment> regions) { return Reach(Placement::Goal::kOpen, regions); }
  // First opens any that has edits in a dead server's log.
  Status Close(std::span<const RegionAssignment> regions) { return Reach(Placement::Goal::kClosed, regions); }
  // Closes them for good.
  Status Forget(std::span<const RegionInfo> regions);
  Status MoveNow(std::span<const Move> moves);
  // Goes on with those that should be open and are not, or that the test picks.
  Status Recover(const std::function<bool(const Placement&)>& picks = &Placement::AwaitsOpening);

  // The heir is to open where the parent was, and has its home.
  void Bequeath(const RegionInfo& parent, const RegionInfo& heir);

  // Calls each region's server, several servers at once; and again wherever the region goes meanwhile.
  Status Visit(std::span<const RegionInfo> regions, const Visitor& visit);

  // Flushes the regions that have replayed a dead server's log, so that they no longer need it.
  Status FlushReplayed();
  // Those that some region may need, fenced or not.
  std::set<ServerName> LogsInUse() const;

  void NoteHosts(const LoadsByServer& loads);

  bool IsOpen(const RegionInfo& region) const { return OpenAt(region).first.has_value(); }
  // Where it is open, if it is, and a number that changes each time it opens.
  std::pair<std::optional<ServerName>, int64_t> OpenAt(const RegionInfo& region) const;

  // `read` must not wait, nor call this class.
  void Read(const std::function<void(const Placements&)>& read) const;

  // For the one view of hbase:meta: the same, with the regions whose location has changed since the last such call.
  using Changed = absl::flat_hash_set<std::string>;
  void TakeChanges(const std::function<void(const Placements&, const Changed&)>& read);
  bool HasChanges() const { return has_changes_; }

 private:
  enum class Step : uint8_t { kNone, kFence, kClose, kOpen };
  struct Batch;
  struct Call;
  struct Round;

  Status Reach(Placement::Goal goal, std::span<const RegionAssignment> regions);
  Status Drive(std::vector<std::string> names);
  Step NextStep(const Placement& placement) const;
  bool IsBusy(const std::string& name) const REQUIRES(mu_);
  std::vector<Batch> Claim(std::vector<std::string>& names, Status& failure) REQUIRES(mu_);
  Status Place(std::span<Placement* const> homeless) REQUIRES(mu_);
  std::vector<Status> Run(Batch& batch);
  void Release(Batch& batch, std::span<const Status> outcomes);
  void NoteOutcome(const Batch& batch, const Status& outcome, Placement& placement) REQUIRES(mu_);
  std::vector<Round> PlanRounds(std::span<Call> calls);
  Status Store(std::span<Placement* const> placements) REQUIRES(mu_);

  const Runtime runtime_;
  Catalog& catalog_;
  Servers& servers_;

  mutable Mutex mu_;  // Taken before the servers' and the catalog's.
  CondVar released_;
  Placements placements_ GUARDED_BY(mu_);
  RegionCounts counts_ GUARDED_BY(mu_);
  Changed changed_ GUARDED_BY(mu_);
  std::atomic<bool> has_changes_ = false;
};

}  // namespace kasatka
