#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "master/layout.h"
#include "master/placement.h"

namespace kasatka {

// By encoded name. As a RegionMap, it has the same order in every run.
using Placements = std::unordered_map<std::string, Placement>;

// A Layout of these servers, with names.
class NamedLayout : public Layout {
 public:
  explicit NamedLayout(std::vector<ServerName> names);

  // kNowhere if it is not one of them.
  size_t NumberOf(const std::optional<ServerName>& server) const;
  size_t NumberAt(const std::string& address) const;

  Region& Add(const TableName& table, size_t server);

  const std::vector<ServerName> servers;
  std::map<TableName, size_t> tables;

 private:
  absl::flat_hash_map<std::string, size_t> by_address_;
};

// How many regions of each table the placements give each server, so that placing a few needs no pass over all.
class RegionCounts {
 public:
  // The one way to change a placement's server.
  void SetServer(Placement& placement, std::optional<ServerName> server);

  // What the layout's servers have. Tables that it does not know count as one more.
  std::vector<Layout::Holding> HeldIn(const NamedLayout& layout) const;

 private:
  struct Counts {
    size_t total = 0;
    absl::flat_hash_map<std::string, size_t> by_table;
  };

  std::map<ServerName, Counts> by_server_;
};

// Sets the server of each of `homeless`: where it is being moved, else its home, else where it
// last was, else where there is room. There must be an eligible server.
void ChooseServers(RegionCounts& counts, std::span<Placement* const> homeless, std::vector<ServerName> eligible);

}  // namespace kasatka
