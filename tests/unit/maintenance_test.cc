// What a server does for its regions with no one asking.

#include <gmock/gmock.h>

#include <ranges>
#include <set>

#include "support/test_database.h"

namespace kasatka {
namespace {

using std::chrono::hours;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

struct MaintenanceTest : testing::Test, TestDatabase {
  void Start(const Config& family = {}, const Config& table_attributes = {}, std::vector<std::string> splits = {}) {
    ASSERT_OK(Open());
    TableSchema schema{.name = table(), .attributes = table_attributes, .families = {{"f", family}, {"g", family}}};
    schema.attributes["hbase.table.sanity.checks"] = "false";
    ASSERT_OK(master().tables().Create(schema, std::move(splits)));
  }

  // About a kilobyte each, with the background work that they cause.
  void PutRows(int from, int to, std::string_view family = "f") {
    const std::string value(1000, 'v');
    for (int row = from; row < to; ++row) {
      ASSERT_OK(StartWrite({PutOf(std::to_string(10'000 + row), family, "q", value)}));
      background->RunAll();
    }
  }

  void DeleteRows(int from, int to) {
    for (int row = from; row < to; ++row) {
      ASSERT_OK(StartWrite({{{std::to_string(10'000 + row), "f", "", kLatestTimestamp, CellType::kDeleteFamily}}}));
    }
  }

  void FlushAll() { ASSERT_OK(master().tables().Flush(table(), {})); }

  void Wait(Milliseconds duration, Milliseconds step = seconds(1)) {
    for (; duration.count() > 0; duration -= step) {
      clock.Advance(step);
      background->Advance(step);
    }
  }

  // 10,000 reads a second, of the rows that `row_at` gives by their turn.
  void ReadFor(int whole_seconds, const std::function<int(int)>& row_at) {
    for (int turn = 0; turn < whole_seconds * 10'000; ++turn) {
      const std::string row = std::to_string(1'000'000 + row_at(turn));
      server().maintenance().AfterRequest(HostOf(table(), row).region->contents(), row);
      if (turn % 1000 == 999) Wait(Milliseconds(100), Milliseconds(100));
    }
  }

  Lines SplitRows() {
    Lines rows;
    for (const RegionLoad& load : server().Loads() | std::views::drop(1)) rows.push_back(load.region.start_key());
    return rows;
  }

  StoreFiles FilesOf(size_t family) { return region().contents().View()->stores[family].files; }

  Random dice{7};
};

TEST_F(MaintenanceTest, TheFirstRegionSplitsEarlyAndTheRestAtMaxFileSize) {
  Start({{"BLOCKSIZE", "4096"}}, {{"MEMSTORE_FLUSHSIZE", "100000"}, {"MAX_FILESIZE", "1000000"}});
  PutRows(0, 150);
  EXPECT_THAT(SplitRows(), IsEmpty());
  PutRows(150, 900);
  EXPECT_THAT(SplitRows(), SizeIs(1));
  PutRows(900, 3000);
  EXPECT_THAT(SplitRows(), SizeIs(1)) << "the next split follows a pause";
  Wait(seconds(20));
  for (const RegionLoad& load : server().Loads()) EXPECT_LE(load.file_bytes, 1'000'000);
  EXPECT_THAT(SplitRows(), SizeIs(testing::AllOf(testing::Ge(3), testing::Le(7))));
  EXPECT_THAT(ScanTable(table()), SizeIs(3000));
}

TEST_F(MaintenanceTest, ASplitKeepsAPrefixTogether) {
  Start({{"BLOCKSIZE", "4096"}}, {{"MEMSTORE_FLUSHSIZE", "100000"},
                                  {"SPLIT_POLICY", "org.apache.hadoop.hbase.regionserver.KeyPrefixRegionSplitPolicy"},
                                  {"KeyPrefixRegionSplitPolicy.prefix_length", "3"}});
  PutRows(0, 600);
  EXPECT_THAT(SplitRows(), ElementsAre(SizeIs(3)));
}

TEST_F(MaintenanceTest, EachWayToStopSplitsStopsBothKinds) {
  const std::vector<Config> ways = {
      {{"SPLIT_ENABLED", "false"}},
      {{"SPLIT_POLICY", "org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy"}},
      {}};
  settings.flush_bytes = 50'000;
  settings.hot_window = seconds(1);
  for (const Config& way : ways) {
    disk = {};
    Start({{"BLOCKSIZE", "4096"}}, way);
    ASSERT_OK(master().catalog().Turn(Switch::kSplit, !way.empty()));
    PutRows(0, 300);
    ReadFor(4, [&](int) { return static_cast<int>(dice.Next() % 1000); });
    EXPECT_THAT(SplitRows(), IsEmpty());
  }
}

TEST_F(MaintenanceTest, AHotRegionSplitsAtTheMedianOfItsTrafficUntilNoneHasAThird) {
  settings.hot_window = seconds(2);
  Start();
  const auto near_the_top = [&](int) { return 9000 + static_cast<int>(dice.Next() % 1000); };
  ReadFor(3, near_the_top);
  EXPECT_THAT(SplitRows(), IsEmpty());
  ReadFor(2, near_the_top);
  ASSERT_THAT(SplitRows(), SizeIs(1));
  EXPECT_NEAR(std::stoi(SplitRows()[0]), 1'009'500, 100);
  ReadFor(20, near_the_top);
  EXPECT_THAT(SplitRows(), SizeIs(testing::AllOf(testing::Ge(3), testing::Le(5))));
}

TEST_F(MaintenanceTest, TrafficThatASplitCannotHelpIsReportedInstead) {
  settings.hot_window = seconds(1);
  const std::map<std::string, std::function<int(int)>> patterns = {
      {"its row keys are sequential", [](int turn) { return turn; }},
      {"most of its requests are for '1000042'", [](int turn) { return turn % 10 == 0 ? turn % 100 : 42; }}};
  for (const auto& [report, row_at] : patterns) {
    disk = {};
    Start();
    SetLogLevel(LogLevel::kWarning);
    testing::internal::CaptureStderr();
    ReadFor(5, row_at);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr(report));
    EXPECT_THAT(SplitRows(), IsEmpty());
  }
}

TEST_F(MaintenanceTest, ABusyFamilyMakesNoFilesInAQuietOne) {
  Start({}, {{"MEMSTORE_FLUSHSIZE", "200000"}, {"COMPACTION_ENABLED", "false"}, {"SPLIT_ENABLED", "false"}});
  for (int round = 0; round < 10; ++round) {
    PutRows(0, 200);
    PutRows(0, 1, "g");
  }
  EXPECT_THAT(FilesOf(0), SizeIs(testing::Ge(9)));
  EXPECT_THAT(FilesOf(1), IsEmpty());

  Wait(hours(1) + seconds(60), seconds(30));
  EXPECT_THAT(FilesOf(1), SizeIs(1));
  EXPECT_EQ(region().writer().memstore_bytes(), 0);
}

TEST_F(MaintenanceTest, AFileGoesUnreadOnceAllOfItHasExpired) {
  Start({{"TTL", "100"}});
  PutRows(0, 10);
  FlushAll();
  Wait(seconds(60));
  PutRows(10, 20);
  FlushAll();
  const std::string younger = FilesOf(0).at(1)->entry().name;
  Wait(seconds(39));
  EXPECT_THAT(FilesOf(0), SizeIs(2));

  disk.SetHook([](FileCall call, const std::string& path) {
    EXPECT_FALSE(call == FileCall::kRead && path.contains("/f/")) << path;
    return Status();
  });
  Wait(seconds(8));
  ASSERT_THAT(FilesOf(0), SizeIs(1));
  EXPECT_EQ(FilesOf(0)[0]->entry().name, younger);
  Wait(seconds(60));
  EXPECT_THAT(FilesOf(0), IsEmpty());
  EXPECT_THAT(Must(disk.List("archive")), IsEmpty());
}

TEST_F(MaintenanceTest, ManyDeletesGiveTheirSpaceBackAndFewDoNot) {
  Start();
  PutRows(0, 400);
  FlushAll();
  const uint64_t full = hosted().Load().file_bytes;
  DeleteRows(0, 40);
  Wait(seconds(300));
  EXPECT_EQ(hosted().Load().file_bytes, full);

  DeleteRows(40, 200);
  Wait(seconds(70));
  EXPECT_LT(hosted().Load().file_bytes, full * 0.55);
  EXPECT_THAT(Scan({.raw = true}), SizeIs(200));
}

TEST_F(MaintenanceTest, AMajorCompactionThatFailsRestsBeforeItsNextTry) {
  Start();
  PutRows(0, 400);
  FlushAll();
  DeleteRows(0, 200);
  FlushAll();
  PutRows(0, 1, "g");  // Unflushed edits keep the region under watch.
  int tries = 0;
  disk.SetHook([&](FileCall call, const std::string& path) {
    if (call != FileCall::kCreate || !path.starts_with("WALs/") || !path.contains(".tmp/")) return Status();
    ++tries;
    return Error(Code::kIoError, "No space left");
  });
  Wait(seconds(300));
  EXPECT_EQ(tries, 1);
  disk.SetHook(nullptr);
  Wait(seconds(400));
  EXPECT_THAT(FilesOf(0), SizeIs(1));
}

TEST_F(MaintenanceTest, MajorCompactionsAreSpreadOverTheirPeriodAndThenRest) {
  std::vector<std::string> splits;
  for (int row = 1; row < 40; ++row) splits.push_back(std::to_string(10'000 + row));
  Start({}, {}, splits);
  PutRows(0, 40);
  FlushAll();
  const auto times = [&] {
    std::multiset<int64_t> days;
    for (const RegionLoad& load : server().Loads()) days.insert(load.last_major_compaction_millis / 86'400'000);
    return days;
  };
  Wait(hours(24 * 3), hours(1));
  EXPECT_EQ(times().count(0), 40);
  Wait(hours(24 * 8), hours(1));
  const std::multiset<int64_t> days = times();
  EXPECT_EQ(days.count(0), 0);
  for (const int64_t day : days) EXPECT_LT(days.count(day), 14);
  Wait(hours(24 * 30), hours(6));
  EXPECT_EQ(times(), days);
}

TEST_F(MaintenanceTest, APeriodicMajorCompactionBringsEvenOneFileHome) {
  disk.SetHost("far");
  Start();
  PutRows(0, 10);
  FlushAll();
  ASSERT_OK(region().Compact(0, Compaction::kMajor));
  EXPECT_EQ(hosted().Load().locality, 0);
  EXPECT_THAT(hosted().Load().hosts, ElementsAre("far"));

  disk.SetHost(server().name().host);
  Wait(hours(24 * 11), hours(6));
  EXPECT_EQ(hosted().Load().locality, 1);
  const StoreFiles local = FilesOf(0);
  Wait(hours(24 * 30), hours(6));
  EXPECT_EQ(FilesOf(0), local);
}

TEST_F(MaintenanceTest, NewFilesAreCompactedBesideALongCompaction) {
  Start({{"VERSIONS", "1"}}, {{"COMPACTION_ENABLED", "false"}});
  const auto add_files = [&](std::string_view value) {
    for (const char* row : {"a", "b", "c"}) {
      ASSERT_OK(Write({PutOf(row, "f", "q", value, 1)}));
      FlushAll();
    }
  };
  add_files("old");
  const auto long_one = Must(region().ClaimFiles(0, Compaction::kMajor, Blocking::kForbidden));
  add_files("new");
  EXPECT_ERROR(region().ClaimFiles(0, Compaction::kMajor, Blocking::kForbidden), Code::kWouldBlock, "");
  ASSERT_OK(region().Compact(0, Compaction::kMinor));
  EXPECT_THAT(FilesOf(0), SizeIs(4));
  ASSERT_OK(region().Compact(*long_one));
  EXPECT_THAT(FilesOf(0), SizeIs(2));
  EXPECT_THAT(Scan(), ElementsAre("a f:q@1=new", "b f:q@1=new", "c f:q@1=new"));
}

TEST(RequestRateTest, TellsADipFromALowerSteadyRateAndFromNone) {
  using enum RequestRate::State;
  FakeClock clock;
  RequestRate rate;
  const auto after = [&](int tenths, int rows_in_each) {
    RequestRate::State state = kNone;
    for (int tenth = 0; tenth < tenths; ++tenth) {
      for (int row = 0; row < rows_in_each; ++row) rate.Note();
      clock.Advance(Milliseconds(100));
      state = rate.Look(clock.Now());
    }
    return state;
  };
  EXPECT_EQ(after(20, 1000), kSteady);
  EXPECT_EQ(after(3, 0), kDipping);
  EXPECT_EQ(after(300, 1000), kSteady);
  EXPECT_EQ(after(3, 0), kDipping);
  EXPECT_EQ(after(10, 1000), kSteady);
  EXPECT_EQ(after(10, 500), kDipping);
  EXPECT_EQ(after(300, 500), kSteady);
  EXPECT_EQ(after(11, 0), kNone);
}

TEST_F(MaintenanceTest, WritersSlowByDegreesAndFailOnlyWhenFlushesDo) {
  settings.flush_bytes = kGiB;
  Start();
  const std::string value(256 * kKiB, 'v');
  const auto put = [&](Blocking blocking) { return StartWrite({PutOf("r", "f", "q", value)}, {}, blocking); };
  // No background work runs, so memory fills.
  std::vector<int64_t> waits;
  while (region().writer().memstore_bytes() < 44 * kMiB) {
    const int64_t before = clock.WallMillis();
    ASSERT_OK(put(Blocking::kAllowed));
    waits.push_back(clock.WallMillis() - before);
  }
  EXPECT_EQ(waits[waits.size() * 3 / 4], 0);
  EXPECT_GT(waits.back(), 10);
  for (size_t i = 1; i < waits.size(); ++i) EXPECT_LE(waits[i], (2 * waits[i - 1]) + 2) << i;
  EXPECT_ERROR(put(Blocking::kForbidden), Code::kWouldBlock, "");

  disk.SetHook([](FileCall, const std::string& path) {
    return path.contains(".tmp/") ? Error(Code::kIoError, "No space left") : Status();
  });
  background->RunAll();
  Status status;
  for (int i = 0; i < 10 && status.ok(); ++i) status = put(Blocking::kAllowed);
  EXPECT_ERROR(status, Code::kRegionTooBusy, "No space left");
  disk.SetHook(nullptr);
  Wait(seconds(3));
  EXPECT_OK(put(Blocking::kForbidden));
}

struct MemoryBudgetTest : testing::Test, Heap {
  static constexpr int64_t kTotal = 1000 * kMiB;

  int64_t UsedBytes() override { return other + memstores; }
  void TrimIfAbove(int64_t resident_bytes) override { EXPECT_EQ(resident_bytes, kTotal); }

  int64_t other = 0;
  std::atomic<int64_t> memstores = 0;
  FakeClock clock;
  Settings settings;
  BlockCache cache{0};
};

TEST_F(MemoryBudgetTest, TheCacheGetsWhatAllElseLeaves) {
  MemoryBudget budget(clock, settings, kTotal, this, cache, memstores);
  EXPECT_EQ(cache.capacity_bytes(), 900 * kMiB);
  other = 300 * kMiB;
  memstores = 200 * kMiB;
  budget.NoteWrite();
  EXPECT_EQ(cache.capacity_bytes(), 400 * kMiB);
  EXPECT_EQ(budget.memstore_limit(), 550 * kMiB);
}

TEST_F(MemoryBudgetTest, MemStoresYieldToReadsThatMissAndComeBack) {
  MemoryBudget budget(clock, settings, kTotal, this, cache, memstores);
  for (int second = 0; second < 30; ++second, clock.Advance(seconds(1))) budget.NoteCacheMiss(50 * kMiB);
  EXPECT_EQ(budget.memstore_limit(), 250 * kMiB);
  for (int second = 0; second < 30; ++second, clock.Advance(seconds(1))) {
    memstores += 10 * kMiB;
    budget.NoteWrite();
  }
  EXPECT_NEAR(budget.memstore_limit(), 700 * kMiB, 1);
}

TEST_F(MemoryBudgetTest, SharesThatAreSetStayAlsoByTheirOldNames) {
  settings = Must(Settings::Parse({{"hbase.regionserver.global.memstore.upperLimit", "0.5"},
                                   {"hbase.regionserver.global.memstore.lowerLimit", "0.25"},
                                   {"hfile.block.cache.size", "0.125"}},
                                  0));
  MemoryBudget budget(clock, settings, kTotal, this, cache, memstores);
  for (int second = 0; second < 30; ++second, clock.Advance(seconds(1))) budget.NoteCacheMiss(50 * kMiB);
  EXPECT_EQ(budget.memstore_limit(), 500 * kMiB);
  EXPECT_EQ(budget.flush_above(), 250 * kMiB);
  EXPECT_EQ(cache.capacity_bytes(), 125 * kMiB);
}

}  // namespace
}  // namespace kasatka
