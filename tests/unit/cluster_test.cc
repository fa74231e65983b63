// A master and several region servers: failover, fencing and moves.

#include <gmock/gmock.h>

#include "fs/files.h"
#include "master/inspection.h"
#include "model/paths.h"
#include "regionserver/call_order.h"
#include "support/test_cluster.h"

namespace kasatka {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

struct ThreeServers : TestCluster {
  ThreeServers() {
    for (const uint16_t port : {1, 2, 3}) StartServer(port);
    EXPECT_OK(StartMaster());
    EXPECT_OK(Create(9));
    PutAll("first");
  }

  void PutAll(const std::string& value) {
    for (char digit = '0'; digit <= '8'; ++digit) {
      for (const std::string& row : {std::string{digit, 'a'}, std::string{digit, 'z'}}) {
        ASSERT_OK(Put(row, value));
        expected[row] = value;
      }
    }
  }

  std::map<std::string, uint16_t> Ports() {
    std::map<std::string, uint16_t> ports;
    for (const auto& [row, value] : expected) ports[row] = PortOf(row);
    return ports;
  }

  std::map<std::string, std::string> expected;
};

struct ClusterTest : testing::Test, ThreeServers {};

TEST_F(ClusterTest, ADeadServersRegionsAreSpreadAndItsLogGoesOnceTheyHaveFlushed) {
  EXPECT_THAT(RegionCounts(), ElementsAre(Pair(1, 3), Pair(2, 3), Pair(3, 3)));
  RunMaster();
  Kill(2);
  RunMaster();
  EXPECT_THAT(RegionCounts(), ElementsAre(Pair(1, 5), Pair(3, 4)));
  EXPECT_EQ(Values(), expected);
  EXPECT_THAT(Must(disk.List("WALs")), SizeIs(3));
  RunMaster(seconds(3));
  EXPECT_THAT(Must(disk.List("WALs")), SizeIs(2));

  Kill(1);
  RunMaster();
  EXPECT_EQ(Values(), expected);
}

TEST_F(ClusterTest, AFlushThatFindsAServerDeadFencesItOnceForAllItsRegions) {
  const std::string log = FencedLogPath(kRegionLogs, Kill(2).name());
  int fencings = 0;
  disk.SetHook([&](FileCall call, const std::string& path) {
    fencings += call == FileCall::kRename && path == log ? 1 : 0;
    return Status();
  });
  ASSERT_OK(master().tables().Flush(table(), {}));
  disk.SetHook(nullptr);
  EXPECT_EQ(fencings, 1);
  EXPECT_EQ(Values(), expected);
}

TEST_F(ClusterTest, AFailoverGoesOnSoonAfterAnOutageOfAnyLength) {
  testing::internal::CaptureStderr();
  for (const uint16_t port : {1, 2}) {
    disk.SetHook([](FileCall, const std::string&) { return Error(Code::kUnavailable, "the disk is away"); });
    Kill(port);
    RunMaster(seconds(60 + (5 * port)));
    disk.SetHook(nullptr);
    RunMaster(seconds(2));
    EXPECT_EQ(Values(), expected);
  }
  testing::internal::GetCapturedStderr();
}

TEST_F(ClusterTest, WritesOutliveServerAfterServerWithNoFlushBetween) {
  for (const uint16_t port : {3, 1, 2}) {
    StartServer(port + 10);
    ASSERT_OK(Put(fmt::format("{}-only", port), "v"));
    expected[fmt::format("{}-only", port)] = "v";
    Kill(port);
    ASSERT_OK(master().assigner().Recover([](const Placement&) { return true; }));
    EXPECT_EQ(Values(), expected);
    PutAll(std::to_string(port));
  }
  live.clear();  // And with no master to see it.
  ASSERT_OK(StartMaster());
  EXPECT_THAT(Inspect(master()).problems, testing::Each(HasSubstr("there is no region server")));
  StartServer(1);
  RunMaster(seconds(1));
  EXPECT_EQ(Values(), expected);
  EXPECT_THAT(Inspect(master()).problems, IsEmpty());
}

TEST_F(ClusterTest, AServerThatWakesAfterItsRegionsHaveMovedChangesNothing) {
  const auto [paused, hosted] = Locate("0a");
  Kill(paused->name().port);
  RunMaster();
  std::ignore = PutOn(*paused, *hosted, "0a", "too late");  // Its lease keeps it from acknowledging this.
  EXPECT_FALSE(paused->Flush(*hosted, {}).ok());
  EXPECT_FALSE(paused->Stop().ok());

  Kill(PortOf("0a"));  // So that the first log is read again.
  RunMaster();
  EXPECT_EQ(Values(), expected);
}

TEST_F(ClusterTest, ARegionOpensThoughItsLastOwnerWakesAndArchivesALeftoverFirst) {
  const auto [paused, hosted] = Locate("0a");
  ASSERT_OK(hosted->region->Flush());
  const std::string leftover = JoinPath(RegionPath(hosted->region->info()), "f/leftover");
  ASSERT_OK(WriteFile(disk, leftover, "a compaction's input"));
  bool has_woken = false;
  disk.SetHook([&](FileCall call, const std::string& path) {
    const bool wakes = call == FileCall::kRename && path == ArchivedPath(leftover) && !std::exchange(has_woken, true);
    return wakes ? disk.Rename(leftover, path) : Status();
  });
  Kill(paused->name().port);
  EXPECT_OK(master().assigner().Recover([](const Placement&) { return true; }));
  disk.SetHook(nullptr);
  EXPECT_TRUE(has_woken);
  EXPECT_EQ(Values(), expected);
}

TEST_F(ClusterTest, ANewMasterReopensNothingAndTheOldOneCanChangeNothing) {
  Master& old = master();
  const std::shared_ptr<HostedRegion> before = Locate("0a").second;
  ASSERT_OK(StartMaster());
  EXPECT_EQ(Locate("0a").second, before);

  EXPECT_FALSE(old.tables().Create({.name = Must(TableName::Parse("other")), .families = {{.name = "f"}}}, {}).ok());
  ASSERT_OK(StartMaster());
  EXPECT_THAT(master().catalog().State()->tables, SizeIs(1));
  EXPECT_THAT(Inspect(master()).problems, IsEmpty());
}

// The servers live on, with whatever the master had got them to do.
TEST(MasterFailoverTest, AChangeCutOffAtAnyCallIsFinishedOrNeverBegunAndARetryFinishesIt) {
  const std::vector<std::pair<std::function<Status(ThreeServers&)>, size_t>> changes = {
      {[](ThreeServers& c) { return c.master().regions().Split(c.RegionOf("4a").name(), "4m"); }, 10},
      {[](ThreeServers& c) {
         return c.master().regions().Merge(Lines{c.RegionOf("4a").name(), c.RegionOf("5a").name()});
       },
       8},
      {[](ThreeServers& c) { return c.master().tables().Disable(c.table()); }, 0},
      {[](ThreeServers& c) { return c.master().balancer().Move(c.RegionOf("4a"), {}); }, 9},
  };
  for (const auto& [change, regions_after] : changes) {
    for (int calls = 0, was_cut = 1; was_cut != 0; calls += 1 + (calls / 16)) {
      SCOPED_TRACE(fmt::format("to {} regions, cut after {} calls", regions_after, calls));
      ThreeServers cluster;
      const auto run = [&] {
        return cluster.master().procedures().Run({7, 7}, [&] { return change(cluster); }).status();
      };
      was_cut = 0;
      cluster.disk.SetHook([&, left = calls](FileCall, const std::string&) mutable {
        was_cut = left-- <= 0 ? 1 : 0;
        return was_cut != 0 ? Error(Code::kUnavailable, "the disk is away") : Status();
      });
      testing::internal::CaptureStderr();
      std::ignore = run();
      testing::internal::GetCapturedStderr();
      cluster.disk.SetHook(nullptr);
      ASSERT_OK(cluster.StartMaster());
      ASSERT_OK(run());

      size_t open = 0;
      for (const auto& [port, count] : cluster.RegionCounts()) open += count;
      ASSERT_EQ(open, regions_after);
      ASSERT_OK(open == 0 ? cluster.master().tables().Enable(cluster.table()) : Status());
      ASSERT_EQ(cluster.Values(), cluster.expected);
      ASSERT_THAT(Inspect(cluster.master()).problems, IsEmpty());
    }
  }
}

TEST_F(ClusterTest, AServerThatRestartsGetsItsRegionsBack) {
  const std::map<std::string, uint16_t> homes = Ports();
  for (const bool gracefully : {true, false}) {
    if (gracefully) {
      ASSERT_OK(master().balancer().Leave(live[2]->name()));
      EXPECT_EQ(RegionCounts()[2], 0);
      ASSERT_OK(live[2]->Stop());
    }
    Kill(2);
    RunMaster(seconds(40));
    ASSERT_OK(StartMaster());
    PutAll(gracefully ? "second" : "third");
    StartServer(2);
    RunMaster(seconds(2));
    EXPECT_EQ(Ports(), homes);
    EXPECT_EQ(Values(), expected);
  }
}

TEST_F(ClusterTest, AServerThatIsBackBeforeItIsMissedGetsItsOwnRegionsAndNoOthers) {
  const std::map<std::string, uint16_t> homes = Ports();
  const ServerName last_run = live[2]->name();
  StartServer(2);
  RunMaster(seconds(5));
  master().NoteDeath(last_run);
  RunMaster();
  EXPECT_EQ(Ports(), homes);
}

TEST_F(ClusterTest, ANewServerGetsItsShareUnlessTheBalancerIsOff) {
  ASSERT_OK(master().catalog().Turn(Switch::kBalancer, false));
  StartServer(4);
  RunMaster(seconds(40));
  EXPECT_EQ(RegionCounts()[4], 0);
  EXPECT_EQ(Must(master().balancer().Balance(true)).moves, 2);

  ASSERT_OK(master().catalog().Turn(Switch::kBalancer, true));
  RunMaster(seconds(40));
  EXPECT_EQ(RegionCounts()[4], 2);
  EXPECT_EQ(Must(master().balancer().Balance(false)).moves, 0);
  EXPECT_EQ(Values(), expected);
}

TEST_F(ClusterTest, ADecommissionedAddressGetsNoRegionsEvenAfterRestarts) {
  const ServerName second = live[2]->name();
  ASSERT_OK(master().balancer().Decommission({&second, 1}, true));
  EXPECT_ERROR(master().balancer().Move(RegionOf("0a"), second), Code::kInvalidArgument, "decommissioned");
  EXPECT_ERROR(master().balancer().Decommission(std::array{live[1]->name(), live[3]->name()}, true),
               Code::kInvalidArgument, "no region server");
  Kill(2);
  StartServer(2);
  ASSERT_OK(StartMaster());
  RunMaster(seconds(40));
  EXPECT_EQ(RegionCounts()[2], 0);

  ASSERT_OK(master().balancer().Recommission(second, {}));
  RunMaster(seconds(40));
  EXPECT_EQ(RegionCounts()[2], 3);
}

TEST_F(ClusterTest, MetaFollowsARegionWithoutBeingBuiltAgain) {
  const std::shared_ptr<RegionContents> meta = Must(master().meta().Contents(Blocking::kAllowed));
  const RegionInfo region = RegionOf("4a");
  ASSERT_OK(master().balancer().Move(region, {}));
  EXPECT_EQ(master().meta().Contents(Blocking::kForbidden).status().code(), Code::kWouldBlock);
  EXPECT_EQ(Must(master().meta().Contents(Blocking::kAllowed)), meta);
  Lines servers;
  Read(*meta, [&](const Cell& cell) {
    if (cell.row == region.name() && cell.qualifier == "server") servers.emplace_back(cell.value);
  });
  EXPECT_THAT(servers, ElementsAre(fmt::format("test:{}", PortOf("4a"))));
}

TEST_F(ClusterTest, AReplacedFileStaysForThoseStillReadingIt) {
  const auto [server, hosted] = Locate("0a");
  ASSERT_OK(hosted->region->Flush());
  const std::string file = hosted->region->contents().View()->stores[0].files.at(0)->reader().name();
  ASSERT_OK(hosted->region->Compact(0, Compaction::kMajor));
  RunMaster(kGrace - seconds(1));
  EXPECT_OK(disk.Open(ArchivedPath(file)));
  RunMaster(2 * kGrace);
  EXPECT_FALSE(disk.Open(ArchivedPath(file)).ok());
}

TEST_F(ClusterTest, ADamagedLogShutsOnlyItsOwnRegionsAndTheCheckSaysWhy) {
  const ServerName dead = Kill(2).name();
  ASSERT_OK(WriteFile(disk, LogPath(kRegionLogs, dead) + "/000000000001.log", "damaged"));
  testing::internal::CaptureStderr();
  RunMaster(seconds(30));
  const Lines problems = Inspect(master()).problems;
  testing::internal::GetCapturedStderr();
  EXPECT_THAT(RegionCounts(), ElementsAre(Pair(1, 3), Pair(3, 3)));
  EXPECT_THAT(problems, testing::AllOf(SizeIs(3), testing::Each(HasSubstr("000000000001.log: its header is damaged"))));
  EXPECT_OK(disk.List(FencedLogPath(kRegionLogs, dead)));
}

TEST_F(ClusterTest, ATableThatADamagedLogKeepsFromClosingCanBeEnabledOrDropped) {
  ASSERT_OK(WriteFile(disk, LogPath(kRegionLogs, Kill(2).name()) + "/000000000001.log", "damaged"));
  for (const auto way_out : {&Tables::Enable, &Tables::Delete}) {
    EXPECT_ERROR(master().tables().Disable(table()), Code::kCorruption, "000000000001.log");
    EXPECT_THAT(Inspect(master()).problems, testing::Contains(HasSubstr("cannot be closed")));
    std::ignore = (master().tables().*way_out)(table());
    EXPECT_EQ(Values().size(), way_out == &Tables::Enable ? 12 : 0);
  }
  EXPECT_THAT(master().catalog().State()->tables, IsEmpty());
}

TEST_F(ClusterTest, AServerThatCannotOpenRegionsKeepsNoneFromBeingServed) {
  MemFileSystem out_of_reach;
  out_of_reach.SetHook([](FileCall, const std::string&) { return Error(Code::kUnavailable, "the disk is away"); });
  ManualExecutor unused;
  Random random(1);
  const auto sick = std::make_shared<RegionServer>(
      Runtime{out_of_reach, clock, random, unused, unused, unused, unused, unused, unused},
      RegionServer::Options{NewName(4), kRegionLogs, settings, 64 * kMiB});
  master().servers().Add(sick);
  master().AdmitServer(sick->name());
  testing::internal::CaptureStderr();
  for (int looks = 0; looks < 5; ++looks) {
    RunMaster(seconds(25));
    EXPECT_EQ(Values(), expected);
  }
  testing::internal::GetCapturedStderr();
}

TEST_F(ClusterTest, AMasterThatWakesInTheMiddleOfADropSparesTheNextTableOfThatName) {
  ASSERT_OK(master().tables().Disable(table()));
  bool has_paused = false;
  disk.SetHook([&](FileCall call, const std::string& path) {
    if (call != FileCall::kList || path != ArchivedPath(TablePath(table())) || std::exchange(has_paused, true))
      return Status();
    EXPECT_OK(StartMaster());
    EXPECT_OK(Create(9));
    PutAll("second");
    EXPECT_OK(master().tables().Flush(table(), {}));
    return disk.Remove(ArchivedPath(TablePath(table())));
  });
  EXPECT_FALSE(master().tables().Delete(table()).ok());
  ASSERT_TRUE(has_paused);
  EXPECT_THAT(Inspect(master()).problems, IsEmpty());
}

TEST(CallOrderTest, RefusesWhatALaterCallOrMasterHasOvertaken) {
  const RegionInfo one(TestDatabase::table(), "", "m", 1);
  const RegionInfo other(TestDatabase::table(), "m", "", 1);
  CallOrder order;
  const auto runs = [&](CallOrder::Ticket ticket, const RegionInfo& region) {
    bool ran = false;
    const Status status = order.Run(ticket, {&region, 1}, [&] {
      ran = true;
      return Status();
    });
    EXPECT_EQ(status.ok(), ran);
    return ran;
  };
  EXPECT_TRUE(runs({1, 5}, one));
  EXPECT_TRUE(runs({1, 5}, one));
  EXPECT_FALSE(runs({1, 4}, one));
  EXPECT_TRUE(runs({1, 4}, other));
  EXPECT_TRUE(runs({2, 1}, one));
  EXPECT_FALSE(runs({1, 9}, other));
}

}  // namespace
}  // namespace kasatka
