#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/mutex.h"
#include "master/catalog.h"
#include "model/region_control.h"

namespace kasatka {

// The region servers that a master knows. Any that is not here is dead. Safe for any number of threads.
class Servers {
 public:
  Servers(const Clock& clock, const Catalog& catalog) : clock_(clock), catalog_(catalog) {}

  // It keeps the regions that it has, but gets no others until it is admitted.
  void Add(std::shared_ptr<RegionControl> server);
  void Admit(const ServerName& name);
  // It is about to stop, and gets no more regions.
  void NoteLeaving(const ServerName& name);
  // One that has failed to open regions is passed over for a while, longer each time, if there are others.
  void NoteOpening(const ServerName& name, bool failed);
  void Remove(const ServerName& name);

  // Null if it is dead.
  std::shared_ptr<RegionControl> Find(const ServerName& name) const;
  std::vector<std::shared_ptr<RegionControl>> Admitted() const;
  // Those that may be given regions, in order. Needs the catalog to be open.
  std::vector<ServerName> Eligible() const;

  // For operators: those that have died, until they are forgotten or another starts at their address.
  std::vector<ServerName> Dead() const;
  bool ForgetDead(const ServerName& name);

 private:
  struct Entry {
    std::shared_ptr<RegionControl> control;
    bool admitted = false;
    bool leaving = false;
    Milliseconds rest{};
    Instant rests_until{};
  };

  const Clock& clock_;
  const Catalog& catalog_;
  mutable Mutex mu_;
  std::map<ServerName, Entry> live_ GUARDED_BY(mu_);
  std::set<ServerName> dead_ GUARDED_BY(mu_);
};

using LoadsByServer = std::map<ServerName, std::vector<RegionLoad>>;

// Asks all that are admitted at once. One that does not answer is left out.
LoadsByServer CollectLoads(const Servers& servers, Executor& helpers);

// How many servers one piece of work calls at a time.
inline constexpr size_t kServersAtOnce = 32;

}  // namespace kasatka
