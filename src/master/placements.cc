#include "master/placements.h"

#include <algorithm>

namespace kasatka {

NamedLayout::NamedLayout(std::vector<ServerName> names) : servers(std::move(names)) {
  for (const ServerName& server : servers) {
    by_address_[server.Address()] = server_hosts.size();
    server_hosts.push_back(server.host);
  }
}

size_t NamedLayout::NumberOf(const std::optional<ServerName>& server) const {
  if (!server) return kNowhere;
  const auto found = std::ranges::lower_bound(servers, *server);
  return found != servers.end() && *found == *server ? found - servers.begin() : kNowhere;
}

size_t NamedLayout::NumberAt(const std::string& address) const {
  const auto found = by_address_.find(address);
  return found == by_address_.end() ? kNowhere : found->second;
}

Layout::Region& NamedLayout::Add(const TableName& table, size_t server) {
  return regions.emplace_back(tables.try_emplace(table, tables.size()).first->second, server);
}

void RegionCounts::SetServer(Placement& placement, std::optional<ServerName> server) {
  const std::string& table = placement.region.table().name();
  if (placement.server) {
    Counts& counts = by_server_[*placement.server];
    if (--counts.by_table[table] == 0) counts.by_table.erase(table);
    if (--counts.total == 0) by_server_.erase(*placement.server);
  }
  if (server) {
    Counts& counts = by_server_[*server];
    ++counts.by_table[table];
    ++counts.total;
  }
  placement.server = std::move(server);
}

std::vector<Layout::Holding> RegionCounts::HeldIn(const NamedLayout& layout) const {
  std::vector<Layout::Holding> held;
  for (const auto& [name, counts] : by_server_) {
    const size_t server = layout.NumberOf(name);
    if (server == Layout::kNowhere) continue;
    size_t rest = counts.total;
    for (const auto& [table, number] : layout.tables) {
      const auto found = counts.by_table.find(table.name());
      if (found != counts.by_table.end()) rest -= held.emplace_back(server, number, found->second).count;
    }
    held.push_back({server, layout.tables.size(), rest});
  }
  return held;
}

void ChooseServers(RegionCounts& counts, std::span<Placement* const> homeless, std::vector<ServerName> eligible) {
  NamedLayout layout(std::move(eligible));
  for (const Placement* one : homeless) {
    size_t server = layout.servers.size() == 1 ? 0 : layout.NumberOf(one->destination);
    if (server == Layout::kNowhere) server = layout.NumberAt(one->home);
    if (server == Layout::kNowhere) server = layout.NumberOf(one->last_server);
    layout.Add(one->region.table(), server).hosts = one->hosts;
  }
  if (std::ranges::count(layout.regions, Layout::kNowhere, &Layout::Region::server) > 0) {
    layout.Spread(counts.HeldIn(layout));
  }
  for (size_t i = 0; i < homeless.size(); ++i) counts.SetServer(*homeless[i], layout.servers[layout.regions[i].server]);
}

}  // namespace kasatka
