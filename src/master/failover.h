#pragma once

#include <set>
#include <span>

#include "base/chore.h"
#include "master/assigner.h"

namespace kasatka {

// Gets the regions of dead servers open again, and removes those servers' logs once all is flushed. It keeps trying.
// Safe for any number of threads.
class Failover {
 public:
  Failover(const Runtime& runtime, Catalog& catalog, const Servers& servers, Assigner& assigner);

  // Once the regions have their goals. Of these servers, which have logs, any that is not live is dead.
  void Start(std::span<const ServerName> logs);

  // These do not wait.
  void AfterDeath(const ServerName& server);
  void OpenRegionsWithin(Milliseconds delay) { opening_.RunWithin(delay); }

 private:
  std::optional<Milliseconds> OpenRegions();
  std::optional<Milliseconds> RetireLogs();
  Status RetireLogsNotInUse();

  const Runtime runtime_;
  Catalog& catalog_;
  const Servers& servers_;
  Assigner& assigner_;
  Chore opening_;
  Chore retiring_;
  Milliseconds retry_delay_{};  // Of opening_.

  Mutex mu_;
  bool started_ GUARDED_BY(mu_) = false;
  std::set<ServerName> dead_ GUARDED_BY(mu_);  // Those that may still have a log.
};

}  // namespace kasatka
