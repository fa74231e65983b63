#include <fcntl.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "fs/files.h"
#include "fs/local_file.h"
#include "fs/local_file_system.h"
#include "fs/mem_file_system.h"
#include "fs/staging.h"
#include "support/assertions.h"
#include "support/manual_executor.h"
#include "support/temp_directory.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

// The contract, which the disk in memory must keep just as the real one does.
class FileSystemTest : public testing::TestWithParam<std::string> {
 protected:
  TempDirectory root_;
  ManualExecutor freer_;
  std::unique_ptr<FileSystem> fs_ =
      GetParam() == "Local" ? Must(LockLocalDirectory(root_.path(), freer_)) : std::make_unique<MemFileSystem>();
};

INSTANTIATE_TEST_SUITE_P(Each, FileSystemTest, testing::Values("Local", "Memory"),
                         [](const auto& kind) { return kind.param; });

TEST_P(FileSystemTest, ListsRenamesAndRemoves) {
  ASSERT_OK(MakeDirectories(*fs_, "a/b"));
  ASSERT_OK(WriteFile(*fs_, "a/z", "a longer one"));
  ASSERT_OK(WriteFile(*fs_, "a/z", "new"));
  ASSERT_OK(WriteFile(*fs_, "a/b/x", "old"));
  EXPECT_THAT(Must(fs_->List("a")), ElementsAre("b", "z"));
  EXPECT_ERROR(fs_->Rename("a/z", "a/b"), Code::kIoError, "a/b");

  ASSERT_OK(CommitRename(*fs_, "a/z", "a/b/x"));
  EXPECT_EQ(Must(ReadFile(*fs_, "a/b/x")), "new");
  const auto file = Must(fs_->Open("a/b/x"));
  ASSERT_OK(fs_->Remove("a"));
  ASSERT_OK(fs_->Remove("a"));
  EXPECT_THAT(Must(fs_->List("")), ElementsAre());

  std::string bytes(2, '\0');
  ASSERT_OK(file->Read(1, bytes, Blocking::kAllowed));
  EXPECT_EQ(bytes, "ew");
  EXPECT_ERROR(file->Read(2, bytes, Blocking::kAllowed), Code::kCorruption, "a/b/x ends early, at offset 3");
}

TEST_P(FileSystemTest, MakesNoMissingParent) {
  ASSERT_OK(WriteFile(*fs_, "file", ""));
  for (const Status& status :
       {fs_->Create("gone/x").status(), fs_->CreateLog("gone/x").status(), fs_->Open("gone/x").status(),
        fs_->MakeDirectory("gone/x"), fs_->Rename("file", "gone/x"), fs_->List("gone").status(), fs_->Sync("gone")}) {
    EXPECT_ERROR(status, Code::kFileNotFound, "gone");
  }
}

TEST_P(FileSystemTest, LogWritesOverAnOldFile) {
  ASSERT_OK(WriteFile(*fs_, "log", std::string(20'000, 'o')));
  const auto log = Must(fs_->CreateLog("log"));
  std::string written;
  for (char fill = 'a'; fill < 'k'; ++fill) {
    ASSERT_OK(log->Append(std::string(3'000, fill)));
    ASSERT_OK(log->Sync());
    written.append(3'000, fill);
    const std::string bytes = Must(ReadFile(*fs_, "log"));
    EXPECT_TRUE(bytes.starts_with(written));
    EXPECT_GE(bytes.size(), 20'000);
  }
}

TEST_P(FileSystemTest, FencedStagingChangesNothing) {
  Random random(1);
  ASSERT_OK(fs_->MakeDirectory("own"));
  Staging staging(*fs_, random, "own");
  ASSERT_OK(staging.Publish("kept", "before"));
  ASSERT_OK(staging.Discard("missing"));

  ASSERT_OK(fs_->Rename("own", "fenced"));
  EXPECT_ERROR(staging.Publish("kept", "after"), Code::kFileNotFound, "own");
  EXPECT_ERROR(staging.Discard("kept"), Code::kFileNotFound, "own");
  EXPECT_EQ(Must(ReadFile(*fs_, "kept")), "before");
}

TEST(LocalFileSystemTest, FreesALargeFileByPiecesUnlessSomeoneStillHasIt) {
  constexpr uintmax_t kBytes = 100 << 20;
  const TempDirectory root;
  ManualExecutor freer;
  const auto fs = Must(LockLocalDirectory(root.path(), freer));
  for (const std::string name : {"alone", "open", "linked"}) {
    ASSERT_OK(WriteFile(*fs, name, ""));
    std::filesystem::resize_file(JoinPath(root.path(), name), kBytes);
  }
  const Descriptor alone = Must(Descriptor::Open(root.path() + "/alone", O_PATH));  // Which makes no user of it.
  const Descriptor open = Must(Descriptor::Open(root.path() + "/open", O_PATH));
  auto reader = Must(fs->Open("open"));
  std::filesystem::create_hard_link(root.path() + "/linked", root.path() + "/other");
  for (const std::string name : {"open", "linked", "alone"}) ASSERT_OK(fs->Remove(name));
  EXPECT_THAT(Must(fs->List("")), ElementsAre("other"));

  const auto megabytes_by_step = [&](const Descriptor& file) {
    std::vector<uintmax_t> sizes;
    for (int step = 0; step < 5; ++step) {
      freer.Advance(std::chrono::seconds(1));
      sizes.push_back(std::filesystem::file_size(fmt::format("/proc/self/fd/{}", file.get())) >> 20);
    }
    return sizes;
  };
  EXPECT_THAT(megabytes_by_step(alone), ElementsAre(68, 36, 4, 0, 0));
  std::string last(1, 'x');
  EXPECT_OK(reader->Read(kBytes - 1, last, Blocking::kAllowed));
  reader.reset();
  EXPECT_THAT(megabytes_by_step(open), ElementsAre(68, 36, 4, 0, 0));
  EXPECT_EQ(Must(fs->Open("other"))->size(), kBytes);
}

TEST(LocalFileSystemTest, IsLockedWhileOpen) {
  const TempDirectory parent;
  const std::string root = parent.path() + "/not/yet/";
  ManualExecutor freer;
  auto first = Must(LockLocalDirectory(root, freer));
  EXPECT_ERROR(LockLocalDirectory(root, freer), Code::kIoError, "is locked");
  first.reset();
  EXPECT_OK(LockLocalDirectory(root, freer));
}

// Each state in which power cuts leave some files: their bytes, or "-" for one that is missing.
std::set<std::string> Outcomes(const MemFileSystem& disk, const std::vector<std::string>& paths) {
  std::set<std::string> outcomes;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    MemFileSystem survivor = disk.AfterPowerLoss(seed);
    std::string outcome;
    for (const std::string& path : paths) {
      const StatusOr<std::string> bytes = ReadFile(survivor, path);
      outcome += (outcome.empty() ? "" : " ") + (bytes.ok() ? *bytes : "-");
    }
    outcomes.insert(outcome);
  }
  return outcomes;
}

TEST(PowerLossTest, NameLastsOnlyOnceEachDirectoryAboveIsSynced) {
  MemFileSystem disk;
  ASSERT_OK(disk.MakeDirectory("d"));
  ASSERT_OK(WriteFile(disk, "d/a", "a"));
  ASSERT_OK(disk.Sync("d"));
  EXPECT_THAT(Outcomes(disk, {"d/a"}), ElementsAre("-", "a"));
  ASSERT_OK(disk.Sync(""));
  EXPECT_THAT(Outcomes(disk, {"d/a"}), ElementsAre("a"));

  ASSERT_OK(disk.Remove("d/a"));
  ASSERT_OK(WriteFile(disk, "d/b", "b"));
  ASSERT_OK(disk.Sync(""));
  EXPECT_THAT(Outcomes(disk, {"d/a", "d/b"}), ElementsAre("- -", "- b", "a -", "a b"));
  ASSERT_OK(disk.Sync("d"));
  EXPECT_THAT(Outcomes(disk, {"d/a", "d/b"}), ElementsAre("- b"));
}

TEST(PowerLossTest, RenameIsAtomic) {
  MemFileSystem disk;
  ASSERT_OK(WriteFile(disk, "to", "old"));
  ASSERT_OK(MakeDirectories(disk, "d"));
  ASSERT_OK(WriteFile(disk, "d/from", "new"));
  ASSERT_OK(disk.Rename("d/from", "to"));
  EXPECT_THAT(Outcomes(disk, {"d/from", "to"}), ElementsAre("- new", "- old", "new old"));
  ASSERT_OK(disk.Sync(""));
  EXPECT_THAT(Outcomes(disk, {"d/from", "to"}), ElementsAre("- new"));
}

TEST(PowerLossTest, UnsyncedBytesAreCutShort) {
  MemFileSystem disk;
  const auto file = Must(disk.Create("f"));
  ASSERT_OK(disk.Sync(""));
  ASSERT_OK(file->Append("ab"));
  ASSERT_OK(disk.Sync("f"));
  ASSERT_OK(file->Append("cd"));
  EXPECT_THAT(Outcomes(disk, {"f"}), ElementsAre("ab", "abc", "abcd"));
  ASSERT_OK(disk.Sync("f"));
  ASSERT_OK(Must(disk.Create("f"))->Append("x"));
  EXPECT_THAT(Outcomes(disk, {"f"}), ElementsAre("", "abcd", "x"));
}

TEST(PowerLossTest, LogTearsOutOfOrder) {
  const std::string old_sector(512, 'o');
  const std::string new_sector(512, 'n');
  MemFileSystem disk;
  ASSERT_OK(WriteFile(disk, "log", old_sector + old_sector));
  ASSERT_OK(disk.Sync(""));
  ASSERT_OK(Must(disk.CreateLog("log"))->Append(new_sector + new_sector));
  EXPECT_THAT(Outcomes(disk, {"log"}), ElementsAre(new_sector + new_sector, new_sector + old_sector,
                                                   old_sector + new_sector, old_sector + old_sector));
}

TEST(PowerLossTest, StagingPublishesAndDiscardsAtOneStroke) {
  MemFileSystem disk;
  Random random(1);
  Staging staging(disk, random, "own");
  ASSERT_OK(MakeDirectories(disk, "own"));
  ASSERT_OK(staging.Publish("f", "old"));

  std::set<std::string> meanwhile;
  disk.SetHook([&](FileCall /*call*/, const std::string& /*path*/) {
    meanwhile.merge(Outcomes(disk, {"f"}));
    return Status();
  });
  ASSERT_OK(staging.Publish("f", "new"));
  EXPECT_THAT(meanwhile, ElementsAre("new", "old"));
  EXPECT_THAT(Outcomes(disk, {"f"}), ElementsAre("new"));
  ASSERT_OK(staging.Discard("f"));
  EXPECT_THAT(Outcomes(disk, {"f"}), ElementsAre("-"));
}

TEST(StagingTest, FailedPublishLeavesNothingBehind) {
  for (const FileCall failing : {FileCall::kCreate, FileCall::kAppend, FileCall::kSyncFile, FileCall::kRename}) {
    MemFileSystem disk;
    Random random(1);
    disk.SetHook([&](FileCall call, const std::string& /*path*/) {
      return call == failing ? Error(Code::kIoError, "disk full") : Status();
    });
    EXPECT_ERROR(Staging(disk, random, "").Publish("f", "bytes"), Code::kIoError, "disk full");
    EXPECT_THAT(Must(disk.List("")), ElementsAre());
  }
}

}  // namespace
}  // namespace kasatka
