#include "master/layout.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/random.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

std::vector<size_t> ServersOf(const Layout& layout) {
  std::vector<size_t> servers;
  for (const Layout::Region& region : layout.regions) servers.push_back(region.server);
  return servers;
}

// The most by which two servers' counts differ, for any table or in all.
size_t Unevenness(const Layout& layout) {
  std::map<size_t, std::vector<size_t>> counts;
  for (const Layout::Region& region : layout.regions) {
    for (const size_t table : {region.table, SIZE_MAX}) {
      ++counts.try_emplace(table, layout.server_hosts.size()).first->second.at(region.server);
    }
  }
  size_t most = 0;
  for (const auto& [table, by_server] : counts)
    most = std::max(most, std::ranges::max(by_server) - std::ranges::min(by_server));
  return most;
}

TEST(LayoutTest, AnyLayoutEndsEvenAndThenRests) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    Random dice(seed);
    const bool has_load = seed % 2 == 0;
    Layout layout;
    for (size_t servers = 1 + (dice.Next() % 8); servers > 0; --servers)
      layout.server_hosts.push_back(std::to_string(servers / 2));
    const size_t tables = 1 + (dice.Next() % 12);
    const size_t used = 1 + (dice.Next() % layout.server_hosts.size());
    for (size_t regions = dice.Next() % 60; regions > 0; --regions) {
      layout.regions.push_back({.table = dice.Next() % tables,
                                .server = dice.Next() % 10 == 0 ? Layout::kNowhere : dice.Next() % used,
                                .requests_per_second = has_load ? static_cast<double>(dice.Next() % 3000) : 0,
                                .local_bytes = dice.Next() % 100,
                                .hosts = {std::to_string(dice.Next() % 5)}});
    }
    layout.Balance();
    ASSERT_LE(Unevenness(layout), 1);
    const std::vector<size_t> once = ServersOf(layout);
    layout.Balance();
    ASSERT_TRUE(has_load || ServersOf(layout) == once);
  }
}

TEST(LayoutTest, MovesWhatIsLeastLocalToWhereItsFilesAre) {
  Layout layout{.server_hosts = {"a", "b", "c"},
                .regions = {{.server = 0, .local_bytes = 10, .hosts = {"c"}},
                            {.server = 0, .local_bytes = 900},
                            {.server = 0, .local_bytes = 20, .hosts = {"b"}}}};
  layout.Balance();
  EXPECT_THAT(ServersOf(layout), ElementsAre(2, 0, 1));
}

TEST(LayoutTest, PartsTwoHotRegionsButNotTwoLukewarmOnes) {
  for (const double rate : {5000.0, 100.0}) {
    Layout layout{.server_hosts = {"a", "b"},
                  .regions = {{.server = 0, .requests_per_second = rate},
                              {.server = 0, .requests_per_second = rate},
                              {.server = 1},
                              {.server = 1}}};
    layout.Balance();
    EXPECT_EQ(layout.regions[0].server != layout.regions[1].server, rate > 1000);
    EXPECT_EQ(Unevenness(layout), 0);
  }
}

}  // namespace
}  // namespace kasatka
