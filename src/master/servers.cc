#include "master/servers.h"

#include <algorithm>

#include "base/parallel.h"

namespace kasatka {

void Servers::Add(std::shared_ptr<RegionControl> server) {
  const ServerName name = server->name();
  const MutexLock lock(mu_);
  live_.try_emplace(name, Entry{.control = std::move(server)});
  std::erase_if(dead_, [&](const ServerName& dead) { return dead.host == name.host && dead.port == name.port; });
}

void Servers::Admit(const ServerName& name) {
  const MutexLock lock(mu_);
  if (const auto found = live_.find(name); found != live_.end()) found->second.admitted = true;
}

void Servers::NoteLeaving(const ServerName& name) {
  const MutexLock lock(mu_);
  if (const auto found = live_.find(name); found != live_.end()) found->second.leaving = true;
}

void Servers::Remove(const ServerName& name) {
  const MutexLock lock(mu_);
  live_.erase(name);
  // One that restarts quickly is back before its last run is missed.
  const auto next = live_.lower_bound({name.host, name.port});
  if (next == live_.end() || next->first.Address() != name.Address()) dead_.insert(name);
}

std::shared_ptr<RegionControl> Servers::Find(const ServerName& name) const {
  const MutexLock lock(mu_);
  const auto found = live_.find(name);
  return found == live_.end() ? nullptr : found->second.control;
}

std::vector<std::shared_ptr<RegionControl>> Servers::Admitted() const {
  std::vector<std::shared_ptr<RegionControl>> admitted;
  const MutexLock lock(mu_);
  for (const auto& [name, entry] : live_) {
    if (entry.admitted) admitted.push_back(entry.control);
  }
  return admitted;
}

std::vector<ServerName> Servers::Eligible() const {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  std::vector<ServerName> eligible;
  const MutexLock lock(mu_);
  for (const auto& [name, entry] : live_) {
    // Two runs cannot both hold one port, so the earlier has died, though its session has yet to end.
    if (!eligible.empty() && eligible.back().Address() == name.Address()) eligible.pop_back();
    if (entry.admitted && !entry.leaving && !state->decommissioned.contains(name.Address())) eligible.push_back(name);
  }
  return eligible;
}

std::vector<ServerName> Servers::Dead() const {
  const MutexLock lock(mu_);
  return {dead_.begin(), dead_.end()};
}

bool Servers::ForgetDead(const ServerName& name) {
  const MutexLock lock(mu_);
  return dead_.erase(name) > 0;
}

LoadsByServer CollectLoads(const Servers& servers, Executor& helpers) {
  const std::vector<std::shared_ptr<RegionControl>> admitted = servers.Admitted();
  Mutex mu;
  LoadsByServer all;
  RunInParallel(helpers, admitted.size(), kServersAtOnce, [&](size_t i) {
    StatusOr<std::vector<RegionLoad>> loads = admitted[i]->ReportLoads();
    const MutexLock lock(mu);
    if (loads.ok()) all[admitted[i]->name()] = *std::move(loads);
  });
  return all;
}

}  // namespace kasatka
