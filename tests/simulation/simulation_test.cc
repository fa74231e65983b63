#include <gtest/gtest.h>

#include <cstdlib>

#include "base/logging.h"
#include "base/text.h"
#include "episode.h"

namespace kasatka {
namespace {

uint64_t FromEnvironment(const char* name, int64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return text == nullptr ? otherwise : ParseInteger(text).value_or(otherwise);
}

class SimulationTest : public testing::Test {
 protected:
  SimulationTest() { SetLogLevel(FromEnvironment("LOG", 0) == 0 ? LogLevel::kNone : LogLevel::kInfo); }
};

TEST_F(SimulationTest, NothingAcknowledgedIsLost) {
  const uint64_t first_seed = FromEnvironment("SEED", 0);
  const uint64_t wanted = FromEnvironment("CRASHES", 3000);
  EpisodeResult total;
  uint64_t seed = first_seed;
  for (; total.crashes < wanted; ++seed) {
    const EpisodeResult result = RunEpisode(seed);
    ASSERT_TRUE(result.violation.empty()) << result.violation << "\n\nReplay it with SEED=" << seed << " CRASHES=1";
    total.crashes += result.crashes;
    total.rows_checked += result.rows_checked;
  }
  EXPECT_GT(total.rows_checked, total.crashes);
  fmt::print("simulation: seeds {} to {}, {} crashes, {} rows checked\n", first_seed, seed - 1, total.crashes,
             total.rows_checked);
}

TEST_F(SimulationTest, ASeedReplaysExactly) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const uint32_t fingerprint = RunEpisode(seed).fingerprint;
    EXPECT_NE(RunEpisode(seed + 1).fingerprint, fingerprint);
    EXPECT_EQ(RunEpisode(seed).fingerprint, fingerprint);
  }
}

TEST_F(SimulationTest, CatchesASkippedSyncOfTheLogOrOfADirectoryAndSkippedFencing) {
  for (const Sabotage sabotage : {Sabotage::kLogSync, Sabotage::kDirectorySync, Sabotage::kFencing}) {
    uint64_t seed = 0;
    while (seed < 100 && RunEpisode(seed, sabotage).violation.empty()) ++seed;
    EXPECT_LT(seed, 100) << "sabotage " << static_cast<int>(sabotage);
  }
}

}  // namespace
}  // namespace kasatka
