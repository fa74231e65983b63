#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace kasatka {

// Which server has which region, and the arithmetic of sharing them out. Servers and tables are numbers from 0.
struct Layout {
  static constexpr size_t kNowhere = SIZE_MAX;

  struct Region {
    size_t table = 0;
    size_t server = kNowhere;
    double requests_per_second = 0;
    uint64_t local_bytes = 0;        // What a move would leave behind.
    std::vector<std::string> hosts;  // Those that have most of its files.
  };

  // Regions that stay where they are, and are only counted.
  struct Holding {
    size_t server = 0;
    size_t table = 0;
    size_t count = 0;
  };

  // Gives each region that is nowhere to a server with the fewest of its table; of those, to one with its files or
  // else the fewest regions. There must be a server.
  void Spread(std::span<const Holding> others);

  // Moves few regions, so that the servers' counts are within one of each other for each table and in all. Then
  // trades regions, keeping that, while it relieves a server that is much busier than the rest.
  void Balance();

  std::vector<std::string> server_hosts;
  std::vector<Region> regions;
};

}  // namespace kasatka
