#include <gmock/gmock.h>

#include <future>
#include <set>

#include "support/hdfs_test.h"
#include "support/log_fixture.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

class HdfsLogTest : public HdfsTest {
 protected:
  HdfsLogTest() { EXPECT_OK(fs_.MakeDirectory("live")); }

  // Whether it was acknowledged at the first try.
  bool Commit(const std::string& record, LogSync sync = LogSync::kToDisk) {
    const size_t before = acknowledged_.size();
    log_.Append(record, sync, [this, record](const Status& status) {
      if (status.ok()) acknowledged_.push_back(record);
    });
    writer_.RunAll();
    return acknowledged_.size() > before;
  }

  // As a master does.
  void Fence() {
    ASSERT_OK(master_.Rename("live", "wal"));
    Staging staging(master_, random_, "");
    ASSERT_TRUE(Eventually([&] { return SealLog(master_, staging, "wal").ok(); }));
  }

  Records ReplayedOnce() {
    Records records = Must(Replayed(master_));
    std::set<std::string> seen;
    std::erase_if(records, [&](const std::string& record) { return !seen.insert(record).second; });
    return records;
  }

  FileSystem& master_ = NewClient();
  ManualExecutor writer_;
  Log log_{fs_, writer_, random_, "live", 64 * kKiB, [] {}};
  Records acknowledged_;
};

TEST_F(HdfsLogTest, RollsKeepsNoSparesAndNeverWritesOnTheCallersThread) {
  for (const size_t size : {100 * kKiB, 100 * kKiB, 3 * kMiB, 10L}) ASSERT_TRUE(Commit(RandomBytes(size)));
  bool done = false;
  log_.Append("unsynced", LogSync::kToSystem, [&](const Status& status) { done = status.ok(); });
  EXPECT_FALSE(done);
  writer_.RunAll();
  EXPECT_TRUE(done);

  ASSERT_OK(log_.RetireSegmentsBefore(3));
  EXPECT_THAT(Must(fs_.List("live")), ElementsAre(SegmentName(3), SegmentName(4)));
  log_.Close();
  ASSERT_OK(master_.Rename("live", "wal"));
  EXPECT_TRUE(ReplayedOnce() == (Records{acknowledged_[2], acknowledged_[3], "unsynced"}));
}

TEST_F(HdfsLogTest, SealingStopsALiveWriterAndKeepsAllThatItAcknowledged) {
  ASSERT_TRUE(Commit("first"));
  auto fencing = std::async(std::launch::async, [&] { Fence(); });
  for (int i = 0; Commit(std::to_string(i), i % 50 == 0 ? LogSync::kToDisk : LogSync::kToSystem); ++i) {
    if (i == 100) fencing.wait();  // Before the segment is full, which would stop it too.
    ASSERT_LE(i, 100);
  }
  fencing.wait();
  Records replayed = ReplayedOnce();
  replayed.resize(std::min(replayed.size(), acknowledged_.size()));  // The one that failed may be there.
  EXPECT_EQ(replayed, acknowledged_);
  writer_.Advance(LogFixture::kLongerThanARetry);
  EXPECT_FALSE(log_.Health().ok());
}

// A DataNode that dies during a write may cut its replica back to the start of the chunk in which that write began.
TEST_F(HdfsLogTest, NoWriteBeginsInAChunkThatHoldsAnAcknowledgedOne) {
  constexpr size_t kChunk = 512;
  for (const std::string record : {"a", "b", "c"}) ASSERT_TRUE(Commit(record));
  Fence();
  const std::string path = "wal/" + SegmentName(1);
  const std::string whole = Must(ReadFile(master_, path));
  ASSERT_EQ(whole.size(), 4 * kChunk);
  for (Records kept = acknowledged_; !kept.empty(); kept.pop_back()) {
    ASSERT_OK(WriteFile(master_, path, whole.substr(0, (1 + kept.size()) * kChunk)));
    EXPECT_EQ(ReplayedOnce(), kept);
  }
}

TEST_F(HdfsLogTest, SealingClosesEachSegmentThatWasLeftOpen) {
  std::vector<std::unique_ptr<LogFile>> segments;
  for (uint64_t number = 1; number <= 3; ++number) {
    segments.push_back(Must(fs_.CreateLog("live/" + SegmentName(number))));
    ASSERT_OK(segments.back()->AppendAndSync(EncodeSegmentHeader({.number = number})));
  }
  Fence();
  EXPECT_OK(Replayed(master_));
  for (const auto& segment : segments) EXPECT_ERROR(segment->Append("late"), Code::kUnavailable, "the DataNode");
}

TEST_F(HdfsLogTest, IdleLogKeepsItsLeaseAndItsDataNodes) {
  ASSERT_TRUE(Commit("before"));
  ManualExecutor never_run;
  const auto neglected = Must(Must(Open("hdfs://ns" + root_, {}, &never_run))->CreateLog("neglected"));
  ASSERT_OK(neglected->AppendAndSync("bytes"));
  cluster_.Ask("lease-limit 3500");  // Longer than the DataNodes' timeout.
  EXPECT_TRUE(Eventually([&] { return fs_.Open("neglected").ok(); }));
  cluster_.Ask("lease-limit 600000");
  ASSERT_TRUE(Commit("after"));
  EXPECT_EQ(log_.CurrentSegment(), 1);
}

TEST_F(HdfsLogTest, LogsAndFilesOutliveAKilledDataNodeButNotAll) {
  const std::string bytes = WriteReplicated("old", 2 * kMiB);
  const auto old = Must(master_.Open("old"));
  ASSERT_OK(ReadAt(*old, 0, 10));
  const auto unfinished = Must(fs_.Create("new"));
  ASSERT_OK(unfinished->Append(bytes.substr(0, 1000)));
  ASSERT_TRUE(Commit("synced"));
  ASSERT_TRUE(Commit("unsynced", LogSync::kToSystem));

  const size_t first = cluster_.FirstReplica(Full("old")).node;
  cluster_.Kill(first);
  EXPECT_TRUE(Must(ReadAt(*old, 0, bytes.size())) == bytes);
  ASSERT_TRUE(Commit("with two"));
  ASSERT_TRUE(Commit("unsynced with two", LogSync::kToSystem));
  EXPECT_EQ(log_.CurrentSegment(), 2);
  EXPECT_EQ(cluster_.Ask("closed " + Full("live/" + SegmentName(1))), "true");
  EXPECT_EQ(cluster_.Ask("replicas " + Full("live/" + SegmentName(2))), "2");
  ASSERT_OK(unfinished->Append(bytes.substr(1000)));
  ASSERT_OK(unfinished->Finish());
  EXPECT_TRUE(Must(ReadFile(fs_, "new")) == bytes);
  EXPECT_OK(WriteFile(NewClient(), "by a client that did not know", "bytes"));

  for (const size_t step : {1, 2}) cluster_.Kill((first + step) % 3);
  EXPECT_FALSE(Commit("with none"));
  EXPECT_ERROR(log_.Health(), Code::kUnavailable, "the log is not writable");
  EXPECT_ERROR(WriteFile(fs_, "none", "bytes"), Code::kUnavailable, "no DataNode can take a block");
  EXPECT_ERROR(ReadAt(*old, 0, 10), Code::kUnavailable, "no DataNode serves its block");

  // They come back on other ports, so the reader must ask again for a file that is no longer where it was.
  ASSERT_OK(fs_.Rename("old", "renamed"));
  cluster_.StartMissingDataNodes();
  EXPECT_TRUE(Must(ReadAt(*old, 0, bytes.size())) == bytes);
  EXPECT_TRUE(Eventually([&] {
    writer_.Advance(LogFixture::kLongerThanARetry);
    return log_.Health().ok();
  }));
  log_.Close();
  Fence();
  EXPECT_THAT(ReplayedOnce(), ElementsAre("synced", "unsynced", "with two", "unsynced with two", "with none"));
}

TEST_F(HdfsLogTest, LogTakesUpADataNodeThatIsBack) {
  const auto replicas = [&] { return cluster_.Ask("replicas " + Full("live/" + SegmentName(log_.CurrentSegment()))); };
  WriteReplicated("file", 1);
  const HdfsCluster::Replica replica = cluster_.FirstReplica(Full("file"));
  cluster_.Kill(replica.node);
  ASSERT_TRUE(Commit("with two"));
  EXPECT_EQ(replicas(), "2");
  cluster_.StartMissingDataNodes(replica.address);
  EXPECT_TRUE(Eventually([&] { return Commit("x") && replicas() == "3"; }));
  EXPECT_LT(acknowledged_.size() * (kFrameHeaderLength + 5), 64 * kKiB) << "the segment was full anyway";
}

TEST_F(HdfsLogTest, LogIsClosedOnItsLastDataNodeButAPlainFileFails) {
  FileSystem& fs = NewClient({{"dfs.datanode.socket.write.timeout", "1000"}});
  const auto log = Must(fs.CreateLog("log"));
  const auto plain = Must(fs.Create("plain"));
  ASSERT_OK(log->Append("kept"));
  ASSERT_OK(plain->Append("lost"));
  for (const size_t node : {0, 1}) cluster_.data_node(node).Pause();
  EXPECT_ERROR(log->Sync(), Code::kUnavailable, "no answer in time");
  EXPECT_OK(log->Finish());
  EXPECT_ERROR(plain->Finish(), Code::kUnavailable, "no answer in time");
  for (const size_t node : {0, 1}) cluster_.data_node(node).Resume();
  EXPECT_EQ(Must(ReadFile(fs, "log")), "kept");
}

TEST_F(HdfsLogTest, GoesOnWhileTheNameNodeRestarts) {
  ASSERT_TRUE(Commit("before"));
  cluster_.Ask("stop");
  EXPECT_TRUE(Commit("meanwhile"));
  EXPECT_ERROR(fs_.List(""), Code::kUnavailable, "HDFS is away: the NameNode localhost:");
  EXPECT_ERROR(fs_.List(""), Code::kUnavailable, "Connection refused");
  cluster_.Ask("start");
  EXPECT_TRUE(Eventually(
      [&] { return WriteFile(fs_, "file", "bytes").ok() && cluster_.Ask("replicas " + Full("file")) == "3"; }));
  ASSERT_TRUE(Commit("after"));
  Fence();
  EXPECT_THAT(ReplayedOnce(), ElementsAre("before", "meanwhile", "after"));
}

}  // namespace
}  // namespace kasatka
