#include <gmock/gmock.h>

#include "region/compaction_policy.h"
#include "support/test_database.h"

namespace kasatka {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Cell Marker(CellType type, std::string_view qualifier, int64_t timestamp = kLatestTimestamp) {
  return {{"r", "f", qualifier, timestamp, type}};
}

struct RegionTest : testing::Test, TestDatabase {
  void Start(const Config& family = {}) {
    ASSERT_OK(Open());
    ASSERT_OK(Create(family));
  }
};

TEST_F(RegionTest, AWriteIsVisibleOnlyOnceItIsDurable) {
  Start();
  ASSERT_OK(StartWrite({PutOf("r", "f", "q", "v", 1)}));
  EXPECT_THAT(Scan(), IsEmpty());
  background->RunAll();
  EXPECT_THAT(Scan(), ElementsAre("r f:q@1=v"));
}

TEST_F(RegionTest, AMarkerInAFileHidesCellsFromAReadOfEarlierTimes) {
  Start();
  ASSERT_OK(Write({PutOf("r", "f", "q", "v", 5)}));
  ASSERT_OK(region().Flush());
  ASSERT_OK(Write({Marker(CellType::kDeleteFamily, "", 100)}));
  ASSERT_OK(region().Flush());
  EXPECT_THAT(Scan({.time_range = {0, 10}}), IsEmpty());
}

TEST_F(RegionTest, AFlushKeepsAMarkerThatLiesBehindSurplusVersions) {
  Start();
  ASSERT_OK(Write({PutOf("r", "f", "q", "deleted", 1)}));
  ASSERT_OK(region().Flush());
  ASSERT_OK(Write({Marker(CellType::kDeleteColumn, "q", 2)}));
  ASSERT_OK(Write({PutOf("r", "f", "q", "a", 3), PutOf("r", "f", "q", "b", 4)}));
  ASSERT_OK(region().Flush());
  EXPECT_THAT(Scan({.time_range = {0, 2}}), IsEmpty());
}

TEST_F(RegionTest, AFamilyMarkerBehindCellsWithNoQualifierIsSeen) {
  Start();
  ASSERT_OK(Write({PutOf("r", "f", "q", "deleted", 1), PutOf("r", "f", "", "a", 3), PutOf("r", "f", "", "b", 4)}));
  ASSERT_OK(Write({Marker(CellType::kDeleteFamily, "", 2)}));
  EXPECT_THAT(Scan(), ElementsAre("r f:@4=b"));
  EXPECT_THAT(Scan({.columns = {{"f", {"q"}}}}), IsEmpty());
}

TEST_F(RegionTest, ExpiredCellsGoButForTheMinimumVersions) {
  Start({{"TTL", "1"}, {"VERSIONS", "3"}, {"MIN_VERSIONS", "1"}});
  for (const char* value : {"a", "b"}) ASSERT_OK(Write({PutOf("r", "f", "q", value)}));
  EXPECT_THAT(Scan({.max_versions = 3}, false), ElementsAre("r f:q=b", "r f:q=a"));
  clock.Advance(Milliseconds(2000));
  EXPECT_THAT(Scan({.max_versions = 3}, false), ElementsAre("r f:q=b"));
}

TEST_F(RegionTest, AClockThatStepsBackHidesNoWrite) {
  Start();
  for (int round = 0; round < 30; ++round) {
    const std::string value = std::to_string(round);
    ASSERT_OK(Write({Marker(CellType::kDeleteFamily, "")}));
    if (round % 10 == 0) clock.SetWallMillis(clock.WallMillis() - 3'600'000);
    ASSERT_OK(round == 15 ? ReopenOn(disk.AfterPowerLoss(1)) : Status());
    ASSERT_OK(Write({PutOf("r", "f", "q", value)}));
    ASSERT_THAT(Scan({}, false), ElementsAre("r f:q=" + value));
  }
}

TEST_F(RegionTest, WritesStaySeparateVersionsWhileTheClockIsBehind) {
  Start({{"VERSIONS", "100"}});
  ASSERT_OK(Write({PutOf("r", "f", "q", "first")}));
  const int64_t ahead = clock.WallMillis();
  clock.SetWallMillis(ahead - 1000);
  for (int i = 0; i < 99; ++i) {
    clock.Advance(Milliseconds(2));
    ASSERT_OK(Write({PutOf("r", "f", "q", "later")}));
  }
  EXPECT_EQ(Scan({.max_versions = 100}).size(), 100);

  clock.Advance(Milliseconds(1000));
  ASSERT_OK(Write({PutOf("r", "f", "q", "caught up")}));
  EXPECT_EQ(Scan(), Lines{fmt::format("r f:q@{}=caught up", clock.WallMillis())});
}

TEST_F(RegionTest, AClockThatStepsBackHidesNoWriteToAClone) {
  Start();
  ASSERT_OK(Write({PutOf("r", "f", "q", "old")}));
  clock.SetWallMillis(clock.WallMillis() - 3'600'000);
  ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
  ASSERT_OK(master().tables().Disable(table()));
  ASSERT_OK(master().snapshots().Restore("s", table()));
  ASSERT_OK(master().tables().Enable(table()));
  ASSERT_OK(Write({PutOf("r", "f", "q", "new")}));
  EXPECT_EQ(Scan({}, false), Lines{"r f:q=new"});
}

TEST_F(RegionTest, OnlyAWriteAfterADeleteWaitsForTheClock) {
  Start();
  Status status;
  int rounds = 0;
  for (; status.ok() && rounds < 100; ++rounds) {
    ASSERT_OK(StartWrite({Marker(CellType::kDeleteFamily, "")}, {}, Blocking::kForbidden));
    status = StartWrite({PutOf("r", "f", "q", "v")}, {}, Blocking::kForbidden);
  }
  EXPECT_EQ(status.code(), Code::kWouldBlock);
  EXPECT_EQ(rounds, Stamper::kMaxLeadMillis + 1);
  EXPECT_OK(StartWrite({PutOf("other", "f", "q", "v")}, {}, Blocking::kForbidden));
  ASSERT_OK(Write({PutOf("r", "f", "q", "v")}));
  EXPECT_THAT(Scan({}, false), ElementsAre("other f:q=v", "r f:q=v"));
}

TEST_F(RegionTest, AnIncrementOfAColdRowLeavesTheEventLoop) {
  Start();
  const std::string one = ToBigEndian(int64_t{1});
  ASSERT_OK(Write({PutOf("r", "f", "q", one)}));
  ASSERT_OK(region().Flush());
  disk.SetCold(true);
  EXPECT_EQ(StartWrite({PutOf("r", "f", "q", one)}, MutationType::kIncrement, Blocking::kForbidden).code(),
            Code::kWouldBlock);
  ASSERT_OK(Write({PutOf("r", "f", "q", one)}, MutationType::kIncrement));
  EXPECT_THAT(Scan({}, false), ElementsAre("r f:q=" + ToBigEndian(int64_t{2})));
}

TEST_F(RegionTest, ABusyFamilyFlushesAloneAndTheLogIsTrimmed) {
  settings.flush_bytes = 64 * kKiB;
  settings.wal_segment_bytes = 16 * kKiB;
  settings.max_wal_segments = 12;
  Start();
  ASSERT_OK(Write({PutOf("quiet", "g", "q", "v")}));
  const auto write_busily = [&](int rows) {
    for (int i = 0; i < rows; ++i) {
      ASSERT_OK(Write({PutOf("busy", "f", "q", std::string(1000, 'v'))}));
      background->RunAll();
    }
  };
  write_busily(100);
  EXPECT_EQ(region().contents().View()->stores[0].files.empty(), false);
  EXPECT_EQ(region().contents().View()->stores[1].files.size(), 0);
  write_busily(400);
  EXPECT_EQ(region().contents().View()->stores[1].files.size(), 1);
  const Lines names = Must(disk.List("WALs/" + server().name().ToString()));
  EXPECT_LE(std::ranges::count_if(names, [](const std::string& name) { return name.ends_with(".log"); }), 12);
}

TEST(CompactionPolicyTest, TakesFilesOfLikeSize) {
  const auto choose = [](std::vector<uint64_t> megabytes) {
    for (uint64_t& size : megabytes) size *= kMiB;
    return ChooseMinorCompaction(megabytes, {});
  };
  EXPECT_EQ(choose({100, 100}), FileRun());
  EXPECT_EQ(choose({100, 100, 100}), FileRun(0, 3));
  EXPECT_EQ(choose({1000, 100, 100}), FileRun());
  EXPECT_EQ(choose({1000, 100, 100, 100}), FileRun(1, 3));
  EXPECT_EQ(choose({10, 1, 1}), FileRun(0, 3));
  EXPECT_EQ(choose({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2}), FileRun(0, 10));
  // No run is even, but there are too many files.
  EXPECT_EQ(choose({590490, 196830, 65610, 21870, 7290, 2430, 810, 270, 90, 30, 10}), FileRun(8, 3));
}

}  // namespace
}  // namespace kasatka
