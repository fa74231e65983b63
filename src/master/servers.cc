#include "master/servers.h"

#include <algorithm>

#include "base/parallel.h"

namespace kasatka {
namespace {

constexpr Milliseconds kShortestRest = std::chrono::seconds(30);
constexpr Milliseconds kLongestRest = std::chrono::minutes(30);

}  // namespace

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

void Servers::NoteOpening(const ServerName& name, bool failed) {
  const MutexLock lock(mu_);
  const auto found = live_.find(name);
  if (found == live_.end()) return;
  Entry& entry = found->second;
  if (failed && clock_.Now() < entry.rests_until) return;
  entry.rest = failed ? std::clamp(2 * entry.rest, kShortestRest, kLongestRest) : Milliseconds();
  entry.rests_until = clock_.Now() + entry.rest;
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
  const Instant now = clock_.Now();
  std::vector<ServerName> eligible;
  std::vector<ServerName> resting;
  const MutexLock lock(mu_);
  for (auto next = live_.begin(); next != live_.end();) {
    const auto& [name, entry] = *next++;
    // Two runs cannot both hold one port, so the earlier has died, though its session has yet to end.
    if (next != live_.end() && next->first.host == name.host && next->first.port == name.port) continue;
    if (!entry.admitted || entry.leaving || state->decommissioned.contains(name.Address())) continue;
    (now < entry.rests_until ? resting : eligible).push_back(name);
  }
  return eligible.empty() ? resting : eligible;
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
