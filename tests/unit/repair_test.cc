#include "master/repair.h"

#include <gmock/gmock.h>

#include "fs/files.h"
#include "master/inspection.h"
#include "model/paths.h"
#include "support/test_database.h"

namespace kasatka {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

StatusOr<Lines> Repair(MemFileSystem& disk, uint64_t start_code = 1'800'000'000'000) {
  FakeClock clock;
  Random random(start_code);
  auto executor = std::make_unique<ManualExecutor>();
  Executor& one = *executor;
  return RepairCatalog(
      {disk, clock, random, one, one, one, one, one, one}, {"repair", 0, start_code}, [] { return Status(); },
      [&] { executor.reset(); });
}

struct RepairTest : testing::Test, TestDatabase {
  void SetUp() override {
    ASSERT_OK(Open());
    ASSERT_OK(Create({}, {"m"}));
    for (const char* row : {"a", "c", "x"}) ASSERT_OK(Write({PutOf(row, "f", "q", "v", 1)}));
  }

  const Lines all_ = {"a f:q@1=v", "c f:q@1=v", "x f:q@1=v"};
};

// This is also how a catalog of format 1 opens, since neither has placements.
TEST_F(RepairTest, ACatalogLostAtAnyPointOfASplitOrMergeIsRebuiltWithEveryWrite) {
  std::vector<MemFileSystem> cuts;
  disk.SetHook([&](FileCall, const std::string&) {
    cuts.push_back(disk.AfterPowerLoss(cuts.size()));
    return Status();
  });
  ASSERT_OK(master().regions().Split(region().info().name(), "b"));
  ASSERT_OK(master().regions().Merge(
      Lines{HostOf(table(), "c").region->info().name(), HostOf(table(), "x").region->info().name()}));
  disk.SetHook(nullptr);
  cuts.push_back(disk.AfterPowerLoss(0));

  TestDatabase rebuilt;
  for (MemFileSystem& cut : cuts) {
    ASSERT_OK(cut.Remove("data/hbase"));
    ASSERT_OK(Repair(cut));
    ASSERT_OK(rebuilt.ReopenOn(std::move(cut)));
    ASSERT_OK(rebuilt.master().cleaner().Clean());
    ASSERT_EQ(rebuilt.ScanTable(table()), all_);
    ASSERT_THAT(Inspect(rebuilt.master()).problems, IsEmpty());
  }
}

TEST_F(RepairTest, ARepairThatIsCutShortLeavesNoEmptyCatalog) {
  MemFileSystem lost = disk.AfterPowerLoss(0);
  ASSERT_OK(lost.Remove("data/hbase"));
  ASSERT_OK(lost.Sync("data"));
  std::vector<MemFileSystem> cuts;
  lost.SetHook([&](FileCall, const std::string&) {
    cuts.push_back(lost.AfterPowerLoss(cuts.size()));
    return Status();
  });
  ASSERT_OK(Repair(lost));
  for (MemFileSystem& cut : cuts) {
    TestDatabase again;
    if (const Status opened = again.ReopenOn(std::move(cut)); !opened.ok()) {
      ASSERT_THAT(opened.message(), HasSubstr("kasatka check --repair"));
      ASSERT_OK(Repair(again.disk, 1'900'000'000'000));
      ASSERT_OK(again.Open());
    }
    ASSERT_EQ(again.ScanTable(table()), all_);
  }
}

TEST_F(RepairTest, LeavesAWholeCatalogAlone) {
  ASSERT_OK(master().tables().Disable(table()));
  MemFileSystem stopped = disk.AfterPowerLoss(0);
  EXPECT_THAT(Must(Repair(stopped)), ElementsAre(HasSubstr("nothing to rebuild")));
  ASSERT_OK(ReopenOn(std::move(stopped)));
  EXPECT_OK(Must(master().tables().Find(table()))->RequireDisabled());
}

TEST_F(RepairTest, NamesALostRegionAndStopsAtAFolderItCannotRead) {
  const std::string folder = RegionPath(region().info());
  MemFileSystem damaged = disk.AfterPowerLoss(0);
  ASSERT_OK(WriteFile(damaged, RegionPath(Catalog::OwnRegion()) + "/.manifest", "damaged"));
  ASSERT_OK(WriteFile(damaged, folder + "/.regioninfo", "damaged"));
  EXPECT_ERROR(Repair(damaged), Code::kCorruption, folder + "/.regioninfo is damaged");

  ASSERT_OK(damaged.Remove(folder));
  EXPECT_THAT(Must(Repair(damaged, 1'900'000'000'000)),
              Contains(HasSubstr("rows from '' to 'm', so it gets an empty region")));
  ASSERT_OK(ReopenOn(std::move(damaged)));
  EXPECT_THAT(ScanTable(table()), ElementsAre("x f:q@1=v"));
}

TEST_F(RepairTest, RebuildsAManifestFromItsFolderWithBorrowedFilesAndTheLog) {
  ASSERT_OK(master().regions().Split(region().info().name(), "b"));
  ASSERT_OK(Write({PutOf("a", "g", "q", "flushed", 1)}));
  ASSERT_OK(region().Flush());
  ASSERT_OK(Write({PutOf("a", "g", "r", "logged", 1)}));
  const Lines before = ScanTable(table());
  const std::string path = RegionPath(region().info()) + "/.manifest";
  MemFileSystem damaged = disk.AfterPowerLoss(0);
  ASSERT_OK(WriteFile(damaged, path, "damaged"));
  EXPECT_THAT(Must(Repair(damaged)), ElementsAre(HasSubstr("rebuilt the manifest")));
  ASSERT_OK(ReopenOn(std::move(damaged)));
  EXPECT_EQ(ScanTable(table()), before);
}

TEST_F(RepairTest, AManifestFromABackupDeletesNoLaterFile) {
  const RegionInfo info = region().info();
  const std::string path = RegionPath(info) + "/.manifest";
  const std::string backup = Must(ReadFile(disk, path));
  ASSERT_OK(database().Close());
  ASSERT_OK(WriteFile(disk, path, backup));
  ASSERT_OK(Open());
  EXPECT_ERROR(server().Find(info.name()), Code::kCorruption, "is older than the file");

  MemFileSystem stopped = disk.AfterPowerLoss(0);
  ASSERT_OK(stopped.Remove(path));
  ASSERT_OK(Repair(stopped));
  ASSERT_OK(ReopenOn(std::move(stopped)));
  EXPECT_EQ(ScanTable(table()), all_);
}

TEST_F(RepairTest, ACatalogNeedsItsLogOnlyBrieflyAndIsRebuiltIfItLostThat) {
  MemFileSystem early = disk.AfterPowerLoss(0);
  clock.Advance(Milliseconds(5000));
  background->Advance(Milliseconds(5000));
  MemFileSystem later = disk.AfterPowerLoss(0);
  for (MemFileSystem* cut : {&early, &later}) ASSERT_OK(cut->Remove("MasterData"));
  EXPECT_THAT(Must(Repair(later)), ElementsAre(HasSubstr("nothing to rebuild")));
  EXPECT_THAT(Must(Repair(early)), Contains(HasSubstr("rebuilt the catalog")));
  for (MemFileSystem* cut : {&early, &later}) {
    ASSERT_OK(ReopenOn(std::move(*cut)));
    EXPECT_EQ(ScanTable(table()), all_);
  }
}

TEST_F(RepairTest, TheCheckFindsDamagedSnapshotsAndDescriptors) {
  ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
  const Lines paths{RegionPath(region().info()) + "/.regioninfo", "data/default/t/.tabledesc/.tableinfo.0000000001",
                    ".hbase-snapshot/s/data.manifest"};
  for (const std::string& path : paths) ASSERT_OK(WriteFile(disk, path, "damaged"));
  EXPECT_THAT(Inspect(master()).problems, ElementsAre(HasSubstr(paths[0]), HasSubstr(paths[1]), HasSubstr(paths[2])));
}

TEST_F(RepairTest, TheCheckFindsMissingFilesAndStrayFolders) {
  ASSERT_OK(region().Flush());
  const std::string file = region().contents().View()->stores[0].files.at(0)->reader().name();
  ASSERT_OK(disk.Remove(file));
  ASSERT_OK(MakeDirectories(disk, "data/default/t/stray"));
  ASSERT_OK(MakeDirectories(disk, "data/default/unknown"));
  ASSERT_OK(master().regions().Unassign(HostOf(table(), "x").region->info().name()));
  EXPECT_THAT(Inspect(master()).problems,
              ElementsAre(HasSubstr(file), HasSubstr("it was unassigned"), HasSubstr("t/stray is no region"),
                          HasSubstr("unknown is no table")));
}

}  // namespace
}  // namespace kasatka
