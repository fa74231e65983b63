#include <gmock/gmock.h>

#include "fs/files.h"
#include "model/paths.h"
#include "support/test_database.h"

namespace kasatka {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct MasterTest : testing::Test, TestDatabase {
  void SetUp() override {
    ASSERT_OK(Open());
    ASSERT_OK(Create({}, {"z"}));
    ASSERT_OK(Write({PutOf("r", "f", "q", "v", 1)}));
  }

  std::string NameOf(std::string_view row) { return HostOf(table(), row).region->info().name(); }
};

// "gone", "disabled", or how much it has.
std::string StateOf(TestDatabase& db) {
  const auto table = db.master().tables().Find(db.table());
  const Lines folders = Must(ListIfExists(db.disk, TablePath(db.table())));
  if (!table.ok()) return folders.empty() ? "gone" : "gone, but for its folder";
  EXPECT_EQ(folders.size(), (*table)->regions.size() + 1);
  if ((*table)->state == TableEntry::State::kDisabled) return db.server().Loads().empty() ? "disabled" : "still open";
  EXPECT_EQ(db.server().Loads().size(), (*table)->regions.size());
  return fmt::format("{} regions, {} cells", (*table)->regions.size(), db.ScanTable(db.table()).size());
}

TEST_F(MasterTest, AChangeCutOffAtAnyCallIsFinishedOrNeverBegun) {
  const auto drop_family = [](TableSchema& schema) {
    schema.families.pop_back();
    return Status();
  };
  const auto add_family = [](TableSchema& schema) {
    schema.families.push_back({.name = "g"});
    return Status();
  };
  const std::vector<std::pair<std::function<Status()>, std::string>> steps = {
      {[&] { return Write({PutOf("s", "g", "q", "v", 1)}); }, "2 regions, 2 cells"},
      {[&] { return master().regions().Split(region().info().name(), "s"); }, "3 regions, 2 cells"},
      {[&] { return master().snapshots().Take({.name = "both", .table = table()}); }, "3 regions, 2 cells"},
      {[&] { return master().regions().Merge(Lines{NameOf("r"), NameOf("s")}); }, "2 regions, 2 cells"},
      {[&] { return master().tables().Alter(table(), drop_family); }, "2 regions, 1 cells"},
      {[&] { return master().tables().Alter(table(), add_family); }, "2 regions, 1 cells"},
      {[&] { return master().tables().Disable(table()); }, "disabled"},
      {[&] { return master().tables().Enable(table()); }, "2 regions, 1 cells"},
      {[&] { return master().tables().Disable(table()); }, "disabled"},
      {[&] { return master().tables().Truncate(table(), false); }, "1 regions, 0 cells"},
      {[&] { return master().tables().Disable(table()); }, "disabled"},
      {[&] { return master().tables().Delete(table()); }, "gone"},
      {[&] { return master().cleaner().Clean(); }, "gone"},
      {[&] { return master().snapshots().Restore("both", table()); }, "3 regions, 2 cells"},
      {[&] { return master().snapshots().Delete("both"); }, "3 regions, 2 cells"},
      {[&] { return master().cleaner().Clean(); }, "3 regions, 2 cells"},
      {[&] { return master().regions().Truncate(NameOf("r")); }, "3 regions, 1 cells"},
      {[&] { return master().tables().Disable(table()); }, "disabled"},
      {[&] { return master().tables().Delete(table()); }, "gone"},
      {[&] { return Create({}, {"x", "y"}); }, "3 regions, 0 cells"},
  };
  for (const auto& [change, after] : steps) {
    const std::string before = StateOf(*this);
    std::vector<MemFileSystem> cuts;
    disk.SetHook([&](FileCall, const std::string&) {
      cuts.push_back(disk.AfterPowerLoss(cuts.size()));
      return Status();
    });
    ASSERT_OK(change());
    disk.SetHook(nullptr);
    ASSERT_EQ(StateOf(*this), after);

    TestDatabase recovered;
    for (MemFileSystem& cut : cuts) {
      ASSERT_OK(recovered.ReopenOn(std::move(cut)));
      EXPECT_THAT(StateOf(recovered), testing::AnyOf(before, after));
    }
    ASSERT_OK(recovered.ReopenOn(disk.AfterPowerLoss(0)));
    EXPECT_EQ(StateOf(recovered), after);
  }
}

TEST_F(MasterTest, AFlushThatACrashLeftUnsyncedOutlivesItsLogAndAPowerCut) {
  disk.SetHook([renamed = false](FileCall call, const std::string& path) mutable {
    const bool is_dead = renamed;
    renamed |= call == FileCall::kRename && path.ends_with(".manifest");
    return is_dead ? Error(Code::kIoError, "killed") : Status();
  });
  EXPECT_ERROR(region().Flush(), Code::kIoError, "killed");
  disk.SetHook(nullptr);
  ASSERT_OK(Open());
  background->RunAll();
  ASSERT_EQ(Must(disk.List("WALs")).size(), 1);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    TestDatabase recovered;
    ASSERT_OK(recovered.ReopenOn(disk.AfterPowerLoss(seed)));
    EXPECT_THAT(recovered.Scan(), ElementsAre("r f:q@1=v"));
  }
}

TEST_F(MasterTest, ACleanStopLeavesNoLog) {
  ASSERT_OK(database().Close());
  EXPECT_THAT(Must(disk.List("WALs")), IsEmpty());
  ASSERT_OK(ReopenOn(disk.AfterPowerLoss(0)));
  EXPECT_THAT(Scan(), ElementsAre("r f:q@1=v"));
}

TEST_F(MasterTest, ADeadLogStaysUntilEveryRegionHasReadIt) {
  const std::string manifest = RegionPath(region().info()) + "/.manifest";
  MemFileSystem damaged = disk.AfterPowerLoss(0);
  const std::string whole = Must(ReadFile(damaged, manifest));
  ASSERT_OK(WriteFile(damaged, manifest, "damaged"));
  ASSERT_OK(ReopenOn(std::move(damaged)));
  background->RunAll();
  EXPECT_EQ(server().Loads().size(), 1);
  EXPECT_EQ(Must(disk.List("WALs")).size(), 2);

  ASSERT_OK(WriteFile(disk, manifest, whole));
  for (int retry = 0; retry < 2; ++retry) background->Advance(Milliseconds(60'000));
  EXPECT_THAT(Scan(), ElementsAre("r f:q@1=v"));
  EXPECT_EQ(Must(disk.List("WALs")).size(), 1);
}

TEST_F(MasterTest, ADamagedLogKeepsNoNewTableFromOpening) {
  ASSERT_OK(Write({PutOf("r", "f", "q", "later", 2)}));
  MemFileSystem damaged = disk.AfterPowerLoss(0);
  ASSERT_OK(WriteFile(damaged, fmt::format("WALs/{}/000000000001.log", server().name().ToString()), "damaged"));
  ASSERT_OK(ReopenOn(std::move(damaged)));
  EXPECT_THAT(server().Loads(), IsEmpty());
  ASSERT_OK(master().tables().Create({.name = Must(TableName::Parse("other")), .families = {{.name = "f"}}}, {}));
  EXPECT_EQ(server().Loads().size(), 1);
}

TEST_F(MasterTest, ASnapshotHasAllOfAWriteOrNoneOfIt) {
  ASSERT_OK(Write({PutOf("z", "f", "q", "v", 1)}));
  // While the second region flushes, the first takes a write and flushes one family of it.
  const std::string second = RegionPath(HostOf(table(), "z").region->info());
  bool interfered = false;
  disk.SetHook([&](FileCall, const std::string& path) {
    if (!path.starts_with(second) || std::exchange(interfered, true)) return Status();
    EXPECT_OK(Write({PutOf("s", "f", "q", "v", 1), PutOf("s", "g", "q", "v", 1)}));
    return server().Flush(hosted(), Lines{"f"}).status();
  });
  ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
  ASSERT_TRUE(interfered);
  const TableName clone = Must(TableName::Parse("clone"));
  ASSERT_OK(master().snapshots().Restore("s", clone));
  EXPECT_THAT(ScanTable(clone), ElementsAre("r f:q@1=v", "z f:q@1=v"));
}

TEST_F(MasterTest, ASnapshotThatLacksAFileReplacesNothing) {
  ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
  const std::string file = region().contents().View()->stores[0].files.at(0)->reader().name();
  ASSERT_OK(region().Compact(0, Compaction::kMajor));
  ASSERT_OK(disk.Remove(ArchivedPath(file)));
  ASSERT_OK(master().tables().Disable(table()));
  EXPECT_ERROR(master().snapshots().Restore("s", table()), Code::kCorruptSnapshot, file);
  ASSERT_OK(master().tables().Enable(table()));
  EXPECT_THAT(Scan(), ElementsAre("r f:q@1=v"));
}

TEST_F(MasterTest, TheCleanerDeletesNothingWhileASnapshotIsUnreadable) {
  ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
  const std::string file = region().contents().View()->stores[0].files.at(0)->reader().name();
  ASSERT_OK(region().Compact(0, Compaction::kMajor));
  ASSERT_OK(WriteFile(disk, SnapshotPath("s") + "/data.manifest", ""));
  EXPECT_FALSE(master().cleaner().Clean().ok());
  EXPECT_OK(disk.Open(ArchivedPath(file)));

  ASSERT_OK(master().snapshots().Delete("s"));
  background->Advance(Milliseconds(1000));
  EXPECT_THAT(Must(disk.List("archive")), IsEmpty());
}

TEST_F(MasterTest, ALostCatalogIsNotTakenForAnEmptyOne) {
  ASSERT_OK(database().Close());
  ASSERT_OK(disk.Remove("data/hbase"));
  EXPECT_ERROR(Open(), Code::kCorruption, "is missing");
}

}  // namespace
}  // namespace kasatka
