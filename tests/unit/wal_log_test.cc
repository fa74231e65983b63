#include <gmock/gmock.h>

#include <algorithm>
#include <latch>
#include <set>
#include <thread>

#include "base/thread_pool.h"
#include "fs/local_file_system.h"
#include "support/log_fixture.h"
#include "support/temp_directory.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

Records WithoutRepeats(Records records) {
  std::set<std::string> seen;
  std::erase_if(records, [&](const std::string& record) { return !seen.insert(record).second; });
  return records;
}

class LogTest : public testing::Test, protected LogFixture {
 protected:
  void Fail(FileCall failing, const std::string& suffix = "") {
    disk.SetHook([=](FileCall call, const std::string& path) {
      return call == failing && path.ends_with(suffix) ? Error(Code::kIoError, "bad disk") : Status();
    });
  }

  void ExpectDurable(const Records& records) {
    for (uint64_t seed = 0; seed < 30; ++seed) {
      MemFileSystem survivor = disk.AfterPowerLoss(seed);
      ASSERT_EQ(WithoutRepeats(Must(Replayed(survivor))), records) << "seed " << seed;
    }
  }
};

TEST_F(LogTest, WhatComesDuringOneSyncSharesTheNext) {
  Commit({"first"});
  int syncs = 0;
  disk.SetHook([&](FileCall call, const std::string& /*path*/) {
    if (call == FileCall::kSyncFile && ++syncs == 1) {
      EXPECT_THAT(done, ElementsAre("first"));
      Append("c", LogSync::kToSystem);
      Append("");
      Append("d");
    }
    return Status();
  });
  Append("a");
  Append("b", LogSync::kToSystem);
  EXPECT_THAT(done, ElementsAre("first"));
  writer.RunAll();
  EXPECT_EQ(syncs, 2);
  EXPECT_THAT(done, ElementsAre("first", "a", "b", "c", "", "d"));
  ExpectDurable({"first", "a", "b", "c", "d"});
}

TEST_F(LogTest, UnsyncedRecordNeedsNoWriterAndDrainMakesItDurable) {
  Commit({"a"});
  Append("b", LogSync::kToSystem);
  EXPECT_THAT(done, ElementsAre("a", "b"));
  ASSERT_OK(log.Drain());
  ExpectDurable({"a", "b"});
}

TEST_F(LogTest, FailedSyncMovesToANewFile) {
  Commit({"a"});
  Append("b", LogSync::kToSystem);
  Fail(FileCall::kSyncFile, SegmentName(1));
  Commit({"c"});
  EXPECT_THAT(done, ElementsAre("a", "b", "c"));
  EXPECT_OK(log.Health());
  EXPECT_EQ(log.CurrentSegment(), 2);
  EXPECT_EQ(new_segments, 2);
  ExpectDurable({"a", "b", "c"});
}

TEST_F(LogTest, DrainOutlivesAFailedSync) {
  Commit({"a"});
  Append("b", LogSync::kToSystem);
  Fail(FileCall::kSyncFile);
  EXPECT_ERROR(log.Drain(), Code::kIoError, "bad disk");
  disk.SetHook(nullptr);
  ASSERT_OK(log.Drain());
  ExpectDurable({"a", "b"});
}

TEST_F(LogTest, IsUnhealthyUntilTheDiskIsBack) {
  Commit({"a"});
  Fail(FileCall::kAppend);
  Commit({"b", "c"});
  writer.Advance(kLongerThanARetry);
  EXPECT_ERROR(log.Health(), Code::kIoError, "the log is not writable: bad disk");
  EXPECT_THAT(done, ElementsAre("a"));

  disk.SetHook(nullptr);
  writer.Advance(kLongerThanARetry);
  EXPECT_OK(log.Health());
  ExpectDurable({"a", "b", "c"});
  EXPECT_THAT(done, ElementsAre("a", "b", "c"));
}

TEST_F(LogTest, FailedDirectorySyncsLeaveNoGap) {
  const std::string full(kSegmentBytes, 'x');
  Commit({full});
  Fail(FileCall::kSyncPath);
  Commit({"waits"});
  writer.Advance(kLongerThanARetry);
  EXPECT_THAT(Must(disk.List("wal")), ElementsAre(SegmentName(1), SegmentName(2)));
  ExpectDurable({full});
}

TEST_F(LogTest, CloseFailsWhatIsUnwrittenAndAllThatFollows) {
  Commit({"a"});
  Append("b");
  log.Close();
  Commit({"c"});
  EXPECT_THAT(failed, ElementsAre("b", "c"));
  EXPECT_ERROR(log.Drain(), Code::kUnavailable, "closed");
  ExpectDurable({"a"});
}

TEST_F(LogTest, ReusedSegmentShowsNothingOfItsPast) {
  Commit(Records(5, std::string(1000, 'x')));
  ASSERT_OK(log.RetireSegmentsBefore(100));
  EXPECT_THAT(Must(disk.List("wal")), ElementsAre(SegmentName(2), "1.spare"));

  // It ends just where a frame of the file's first life begins.
  const std::string same_length(1000, 'y');
  Commit({std::string(kSegmentBytes, 'x'), same_length});
  ASSERT_OK(log.RetireSegmentsBefore(3));
  EXPECT_THAT(Must(disk.List("wal")), ElementsAre(SegmentName(3), "2.spare"));
  EXPECT_THAT(Must(ReadFile(disk, "wal/" + SegmentName(3))), testing::HasSubstr("xxxx"));
  ExpectDurable({same_length});
}

// Appends, retires and fails at random, and cuts the power before each call to the disk.
class RandomRun : LogFixture {
 public:
  explicit RandomRun(uint64_t seed) : dice_(seed), fails_(seed % 2 == 1) {}

  void Run() {
    disk.SetHook([this](FileCall /*call*/, const std::string& /*path*/) {
      CheckSurvivor();
      return fails_ && OneIn(8) ? Error(Code::kIoError, "bad disk") : Status();
    });
    while (appended_.size() < 80 && !testing::Test::HasFailure()) {
      AppendOne();
      if (OneIn(3)) writer.Advance(kLongerThanARetry);
      if (OneIn(20) && log.Drain().ok()) safe_ = appended_.size();
      if (OneIn(15)) Retire();
    }
    fails_ = false;
    ASSERT_OK(log.Drain());
    safe_ = appended_.size();
    CheckSurvivor();
    EXPECT_EQ(acknowledged_, appended_.size());
  }

 private:
  bool OneIn(uint64_t count) { return dice_.Next() % count == 0; }

  void AppendOne() {
    const size_t index = appended_.size();
    const LogSync sync = OneIn(2) ? LogSync::kToDisk : LogSync::kToSystem;
    appended_.push_back(std::to_string(index) + std::string(dice_.Next() % 900, '.'));
    segments_.push_back(log.CurrentSegment());
    log.Append(appended_.back(), sync, [this, index, sync](const Status& status) {
      EXPECT_OK(status);
      EXPECT_EQ(index, acknowledged_++);
      if (sync == LogSync::kToDisk) safe_ = std::max(safe_, index + 1);
    });
  }

  // As after a flush of all that is safe.
  void Retire() {
    if (safe_ == 0) return;
    flushed_ = safe_ - 1;
    std::ignore = log.RetireSegmentsBefore(segments_[flushed_]);
  }

  void CheckSurvivor() {
    MemFileSystem survivor = disk.AfterPowerLoss(dice_.Next());
    const StatusOr<Records> replayed = Replayed(survivor);
    ASSERT_OK(replayed);
    size_t next = flushed_;
    for (const std::string& record : *replayed) {
      const size_t index = std::stoul(record);
      ASSERT_EQ(record, appended_.at(index));
      ASSERT_LE(index, next) << "a record is missing before this one";
      next = std::max(next, index + 1);
    }
    ASSERT_GE(next, safe_);
  }

  Random dice_;
  bool fails_;
  Records appended_;
  std::vector<uint64_t> segments_;  // The current one when each record was appended.
  size_t acknowledged_ = 0;
  size_t safe_ = 0;
  size_t flushed_ = 0;
};

TEST(RandomLogTest, PowerLossAtAnyPointKeepsEachAcknowledgedRecord) {
  testing::internal::CaptureStderr();  // Hundreds of outages are logged.
  for (uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomRun(seed).Run();
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("refusing writes"));
}

TEST(ThreadedLogTest, AcknowledgesInTheOrderOfTheFile) {
  constexpr int kThreads = 4;
  constexpr int kRecordsEach = 500;
  const TempDirectory root;
  ManualExecutor freer;
  const auto fs = Must(LockLocalDirectory(root.path(), freer));
  ASSERT_OK(fs->MakeDirectory("wal"));
  Random random(1);
  ThreadPool writer("log", 1);
  Log log(*fs, writer, random, "wal", 16 * 1024, [] {});

  Records done;
  std::latch all_done(kThreads * kRecordsEach);
  const auto append = [&](int thread) {
    for (int i = 0; i < kRecordsEach; ++i) {
      const std::string record = fmt::format("record {} of thread {}", i, thread);
      log.Append(record, i % 50 == 49 ? LogSync::kToDisk : LogSync::kToSystem, [&, record](const Status& status) {
        EXPECT_OK(status);
        done.push_back(record);
        all_done.count_down();
      });
      if (thread == 0 && i % 100 == 0) {
        EXPECT_OK(log.Drain());
      }
    }
  };
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) threads.emplace_back(append, thread);
  threads.clear();
  all_done.wait();
  writer.Stop();
  EXPECT_EQ(Must(Replayed(*fs)), done);
}

}  // namespace
}  // namespace kasatka
