#include "master/layout.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <tuple>

namespace kasatka {
namespace {

constexpr size_t kNowhere = Layout::kNowhere;

// A server is relieved only if it has this many requests a second and this times the mean, and a trade must take this
// share of them. Else regions would follow noise around.
constexpr double kBusyRate = 1000;
constexpr double kBusyOverMean = 1.3;
constexpr double kLeastRelief = 0.1;

class Planner {
 public:
  explicit Planner(Layout& layout) : regions_(layout.regions), servers_(layout.server_hosts.size()) {
    for (size_t s = 0; s < servers_.size(); ++s) servers_by_host_[layout.server_hosts[s]].push_back(s);
    // From the dearest to move, so that each list ends with its cheapest.
    std::vector<size_t> order(regions_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t r) { return regions_[r].local_bytes; });
    for (const size_t r : order) {
      if (regions_[r].server == kNowhere) {
        homeless_[regions_[r].table].push_back(r);
      } else {
        Put(r, regions_[r].server);
      }
    }
  }

  void Hold(const Layout::Holding& holding) {
    servers_[holding.server].held[holding.table] += holding.count;
    servers_[holding.server].total += holding.count;
  }

  void PlaceHomeless() {
    for (const auto& [table, regions] : std::exchange(homeless_, {})) Place(table, regions);
  }

  void EvenTables() {
    std::map<size_t, std::vector<size_t>> holders;
    for (size_t s = 0; s < servers_.size(); ++s) {
      for (const auto& [table, regions] : servers_[s].tables) holders[table].push_back(s);
    }
    for (auto& [table, servers] : holders) EvenTable(table, servers);
  }

  void EvenTotals() {
    std::set<std::pair<size_t, size_t>> by_total;
    for (size_t s = 0; s < servers_.size(); ++s) by_total.emplace(servers_[s].total, s);
    while (by_total.rbegin()->first > by_total.begin()->first + 1) {
      const size_t from = by_total.extract(std::prev(by_total.end())).value().second;
      const size_t to = by_total.extract(by_total.begin()).value().second;
      // As it has more in all, it has more of some table.
      std::optional<size_t> cheapest;
      for (const auto& [table, regions] : servers_[from].tables) {
        if (regions.size() <= Count(to, table)) continue;
        if (!cheapest || regions_[regions.back()].local_bytes < regions_[*cheapest].local_bytes)
          cheapest = regions.back();
      }
      Move(cheapest.value_or(0), to);
      for (const size_t s : {from, to}) by_total.emplace(servers_[s].total, s);
    }
  }

  void EvenLoad() {
    double mean = 0;
    for (const Server& server : servers_) mean += server.rate / static_cast<double>(servers_.size());
    for (size_t trades = 0; trades < servers_.size(); ++trades) {
      const auto [idlest, busiest] = std::ranges::minmax_element(servers_, {}, &Server::rate);
      if (busiest->rate < std::max(kBusyRate, kBusyOverMean * mean)) return;
      if (!Trade(busiest - servers_.begin(), idlest - servers_.begin())) return;
    }
  }

 private:
  struct Server {
    std::map<size_t, std::vector<size_t>> tables;
    absl::flat_hash_map<size_t, size_t> held;  // By table.
    size_t total = 0;
    double rate = 0;
  };

  size_t Count(size_t server, size_t table) const {
    const auto found = servers_[server].tables.find(table);
    const auto held = servers_[server].held.find(table);
    return (found == servers_[server].tables.end() ? 0 : found->second.size()) +
           (held == servers_[server].held.end() ? 0 : held->second);
  }

  double RateOf(std::optional<size_t> region) const { return region ? regions_[*region].requests_per_second : 0; }

  void Put(size_t r, size_t s) {
    regions_[r].server = s;
    servers_[s].tables[regions_[r].table].push_back(r);
    ++servers_[s].total;
    servers_[s].rate += RateOf(r);
  }

  void Take(size_t r) {
    Server& server = servers_[std::exchange(regions_[r].server, kNowhere)];
    std::vector<size_t>& regions = server.tables[regions_[r].table];
    regions.erase(std::prev(std::find(regions.rbegin(), regions.rend(), r).base()));
    --server.total;
    server.rate -= RateOf(r);
  }

  void Move(size_t r, size_t s) {
    Take(r);
    Put(r, s);
  }

  void Place(size_t table, const std::vector<size_t>& regions) {
    using Rank = std::tuple<size_t, size_t, size_t>;
    const auto rank = [&](size_t s) { return Rank(Count(s, table), servers_[s].total, s); };
    std::vector<Rank> ranks;
    for (size_t s = 0; s < servers_.size(); ++s) ranks.push_back(rank(s));
    std::priority_queue<Rank, std::vector<Rank>, std::greater<>> queue({}, std::move(ranks));
    for (const size_t r : regions) {
      while (queue.top() != rank(std::get<2>(queue.top()))) queue.pop();  // It has had a region since.
      const size_t chosen = WithItsFiles(regions_[r], std::get<0>(queue.top())).value_or(std::get<2>(queue.top()));
      Put(r, chosen);
      queue.push(rank(chosen));
    }
  }

  std::optional<size_t> WithItsFiles(const Layout::Region& region, size_t count) {
    std::optional<size_t> best;
    for (const std::string& host : region.hosts) {
      for (const size_t s : servers_by_host_[host]) {
        if (Count(s, region.table) == count && (!best || servers_[s].total < servers_[*best].total)) best = s;
      }
    }
    return best;
  }

  void EvenTable(size_t table, std::vector<size_t>& holders) {
    size_t count = 0;
    for (const size_t s : holders) count += Count(s, table);
    const size_t share = count / servers_.size();
    size_t extras = count % servers_.size();  // So many servers keep one more.
    std::ranges::sort(holders, {}, [&](size_t s) { return std::pair(servers_[s].total - Count(s, table), s); });
    std::vector<size_t> surplus;
    for (const size_t s : holders) {
      const size_t extra = Count(s, table) > share && extras > 0 ? 1 : 0;
      extras -= extra;
      while (Count(s, table) > share + extra) Take(surplus.emplace_back(servers_[s].tables[table].back()));
    }
    if (!surplus.empty()) Place(table, surplus);
  }

  // Of the server's regions of the tables that pass.
  template <typename Test>
  std::optional<size_t> Coldest(size_t server, Test passes) const {
    std::optional<size_t> coldest;
    for (const auto& [table, regions] : servers_[server].tables) {
      if (regions.empty() || !passes(table)) continue;
      const size_t r = std::ranges::min(regions, {}, [&](size_t one) { return RateOf(one); });
      if (!coldest || RateOf(r) < RateOf(coldest)) coldest = r;
    }
    return coldest;
  }

  bool Trade(size_t busy, size_t idle) {
    const auto idle_has_more = [&](size_t table) { return Count(idle, table) > Count(busy, table); };
    const bool needs_none_back = servers_[busy].total > servers_[idle].total;
    const std::optional<size_t> of_any_table = needs_none_back ? std::nullopt : Coldest(idle, idle_has_more);

    double best_peak = servers_[busy].rate * (1 - kLeastRelief);
    std::optional<size_t> best;
    std::optional<size_t> best_back;
    for (const auto& [table, regions] : servers_[busy].tables) {
      const bool may_give = regions.size() > Count(idle, table) && (needs_none_back || of_any_table);
      const std::optional<size_t> back =
          may_give ? of_any_table : Coldest(idle, std::bind_front(std::equal_to(), table));
      if (!may_give && !back) continue;
      for (const size_t r : regions) {
        const double relief = RateOf(r) - RateOf(back);
        const double peak = std::max(servers_[busy].rate - relief, servers_[idle].rate + relief);
        if (peak < best_peak) std::tie(best_peak, best, best_back) = std::tuple(peak, r, back);
      }
    }
    if (best) Move(*best, idle);
    if (best_back) Move(*best_back, busy);
    return best.has_value();
  }

  std::vector<Layout::Region>& regions_;
  std::vector<Server> servers_;
  absl::flat_hash_map<std::string, std::vector<size_t>> servers_by_host_;
  std::map<size_t, std::vector<size_t>> homeless_;  // By table.
};

}  // namespace

void Layout::Spread(std::span<const Holding> others) {
  Planner planner(*this);
  for (const Holding& holding : others) planner.Hold(holding);
  planner.PlaceHomeless();
}

void Layout::Balance() {
  Planner planner(*this);
  planner.PlaceHomeless();
  planner.EvenTables();
  planner.EvenTotals();
  planner.EvenLoad();
}

}  // namespace kasatka
