#include <gmock/gmock.h>

#include "support/log_fixture.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

// Where a frame begins, if each holds one record of one byte.
constexpr size_t FrameOffset(size_t frame) { return kSegmentHeaderLength + (frame * (kFrameHeaderLength + 4 + 1)); }

class ReplayTest : public testing::Test, protected LogFixture {
 protected:
  static std::string Path(uint64_t segment) { return "wal/" + SegmentName(segment); }

  StatusOr<Records> ReplayedWithFlip(size_t offset) {
    std::string bytes = Must(ReadFile(disk, Path(1)));
    bytes.at(offset) ^= 0x40;
    return ReplayedWith(bytes);
  }

  StatusOr<Records> ReplayedCutAt(size_t length) {
    return ReplayedWith(Must(ReadFile(disk, Path(1))).substr(0, length));
  }

  // With these bytes as the first segment, which must stay as they are.
  StatusOr<Records> ReplayedWith(const std::string& bytes) {
    MemFileSystem copy = disk.AfterPowerLoss(0);
    EXPECT_OK(WriteFile(copy, Path(1), bytes));
    StatusOr<Records> records = Replayed(copy);
    EXPECT_EQ(Must(ReadFile(copy, Path(1))), bytes);
    return records;
  }

  const std::string full_ = std::string(kSegmentBytes, 'x');
};

TEST_F(ReplayTest, MissingDirectoryHoldsNothing) {
  ASSERT_OK(disk.Remove("wal"));
  EXPECT_THAT(Must(Replayed(disk)), ElementsAre());
}

TEST_F(ReplayTest, TornTailIsCutWithTheWholeFramesAfterIt) {
  Commit({"a"});
  Append("b", LogSync::kToSystem);
  Append("c", LogSync::kToSystem);
  for (size_t offset = FrameOffset(1); offset < FrameOffset(2); ++offset) {
    EXPECT_THAT(Must(ReplayedWithFlip(offset)), ElementsAre("a")) << offset;
    EXPECT_THAT(Must(ReplayedCutAt(offset)), ElementsAre("a")) << offset;
  }
}

TEST_F(ReplayTest, DamageBelowTheSyncedLengthNamesFileAndOffset) {
  Commit({"a", "b", "c"});
  const std::string cause = fmt::format("{} is damaged at offset {}", Path(1), FrameOffset(1));
  for (size_t offset = FrameOffset(1); offset < FrameOffset(2); ++offset) {
    EXPECT_ERROR(ReplayedWithFlip(offset), Code::kCorruption, cause) << offset;
  }
}

TEST_F(ReplayTest, NextSegmentVouchesForTheLastFrame) {
  Commit({"a", full_, "b"});
  const std::string cause = fmt::format("{} is damaged at offset {}", Path(1), FrameOffset(1));
  EXPECT_ERROR(ReplayedWithFlip(FrameOffset(1) + 100), Code::kCorruption, cause);
  EXPECT_ERROR(ReplayedCutAt(FrameOffset(1)), Code::kCorruption, cause);
}

TEST_F(ReplayTest, DamageIsFoundFarFromTheFrameThatVouchesForIt) {
  Log roomy(disk, writer, random, "wal", 64 << 20, [] {});
  const Records records{"a", std::string(300'000, 'b'), std::string(300'000, 'c'), std::string(3'000'000, 'd'), "e"};
  for (const std::string& record : records) {
    roomy.Append(record, record == "a" ? LogSync::kToDisk : LogSync::kToSystem, [](const Status& /*status*/) {});
    if (record[0] == 'd') std::ignore = roomy.Drain();
    writer.RunAll();
  }
  EXPECT_TRUE(Must(Replayed(disk)) == records);
  EXPECT_ERROR(ReplayedWithFlip(FrameOffset(2)), Code::kCorruption, fmt::format("at offset {},", FrameOffset(1)));
}

TEST_F(ReplayTest, DamagedHeaderIsAnError) {
  Commit({"a"});
  for (size_t offset = 0; offset < kSegmentHeaderLength; ++offset) {
    EXPECT_THAT(Describe(ReplayedWithFlip(offset).status()), testing::HasSubstr(Path(1))) << offset;
    EXPECT_ERROR(ReplayedCutAt(offset), Code::kCorruption, Path(1) + ": its header is damaged, at offset 0");
  }
}

TEST_F(ReplayTest, MissingOrMisnamedSegmentIsAnError) {
  Commit({full_, full_, full_});
  ASSERT_OK(disk.Remove(Path(2)));
  EXPECT_ERROR(Replayed(disk), Code::kCorruption, "the log after " + Path(1) + " is missing");
  ASSERT_OK(disk.Rename(Path(3), Path(2)));
  EXPECT_ERROR(Replayed(disk), Code::kCorruption, Path(2) + " holds segment 3");
}

TEST_F(ReplayTest, NewerFormatIsRefused) {
  const std::string header = "KasatkaL" + ToBigEndian(kLogFormatVersion + 1);
  EXPECT_ERROR(ReplayedWith(header), Code::kUnsupported, Path(1) + ": it has log format 3, which is newer");
}

TEST_F(ReplayTest, RefusedRecordNamesFileAndOffset) {
  Commit({"a", "b"});
  const Status status = ReplayLog(disk, "wal", [](std::string_view record) {
    return record == "b" ? Error(Code::kCorruption, "no such edit") : Status();
  });
  EXPECT_ERROR(status, Code::kCorruption, fmt::format("{} at offset {}: no such edit", Path(1), FrameOffset(1)));
}

TEST_F(ReplayTest, SealedLogIgnoresItsWriterAndOnlyTheNewestSegmentIsCopied) {
  Commit({full_, "a"});
  Append("b", LogSync::kToSystem);
  ASSERT_OK(disk.MakeDirectory("own"));
  Staging staging(disk, random, "own");
  Records replaced;
  disk.SetHook([&](FileCall call, const std::string& path) {
    if (call == FileCall::kRename) replaced.push_back(path);
    return Status();
  });
  ASSERT_OK(SealLog(disk, staging, "wal"));
  EXPECT_THAT(replaced, ElementsAre(Path(2)));

  Commit({"late"});
  MemFileSystem survivor = disk.AfterPowerLoss(0);
  EXPECT_THAT(Must(Replayed(survivor)), ElementsAre(full_, "a", "b"));
}

TEST_F(ReplayTest, WriterThatOvertakesTheSealingLeavesNoHole) {
  ASSERT_OK(WriteFile(disk, "wal/1.new", std::string(3 << 20, '\0')));  // To be written over, like a spare.
  Log roomy(disk, writer, random, "wal", 4 << 20, [] {});
  const auto commit = [&](const std::string& record) {
    roomy.Append(record, LogSync::kToDisk, [](const Status& status) { EXPECT_OK(status); });
    writer.RunAll();
  };
  commit("a");
  ASSERT_OK(disk.MakeDirectory("own"));
  Staging staging(disk, random, "own");
  int reads = 0;
  disk.SetHook([&](FileCall call, const std::string& /*path*/) {
    if (call == FileCall::kRead && ++reads == 2) {
      commit(std::string(2 << 20, 'b'));
      commit("c");
    }
    return Status();
  });
  ASSERT_OK(SealLog(disk, staging, "wal"));
  EXPECT_EQ(Must(Replayed(disk)).back(), "c");
}

TEST_F(ReplayTest, WhatWasReplayedIsDurable) {
  Commit({"a"});
  Append("b", LogSync::kToSystem);
  ASSERT_THAT(Must(Replayed(disk)), ElementsAre("a", "b"));
  for (uint64_t seed = 0; seed < 20; ++seed) {
    MemFileSystem survivor = disk.AfterPowerLoss(seed);
    EXPECT_THAT(Must(Replayed(survivor)), ElementsAre("a", "b"));
  }
}

}  // namespace
}  // namespace kasatka
