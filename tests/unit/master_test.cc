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
};

// "gone", "disabled", or the first region's cells.
std::string StateOf(TestDatabase& db) {
  const auto table = db.master().FindTable(db.table());
  const Lines folders = Must(ListIfExists(db.disk, TablePath(db.table())));
  if (!table.ok()) return folders.empty() ? "gone" : "gone, but for its folder";
  EXPECT_EQ(folders.size(), (*table)->regions.size() + 1);
  if ((*table)->state == TableEntry::State::kDisabled) return db.server().Loads().empty() ? "disabled" : "still open";
  EXPECT_EQ(db.server().Loads().size(), (*table)->regions.size());
  const Lines cells = db.Scan();
  return fmt::format("{} regions, {} cells", (*table)->regions.size(), cells.size());
}

TEST_F(MasterTest, AChangeCutOffAtAnyCallIsFinishedOrNeverBegun) {
  const std::vector<std::pair<std::function<Status()>, std::string>> steps = {
      {[&] { return master().DisableTable(table()); }, "disabled"},
      {[&] { return master().EnableTable(table()); }, "2 regions, 1 cells"},
      {[&] { return master().DisableTable(table()); }, "disabled"},
      {[&] { return master().TruncateTable(table(), false); }, "1 regions, 0 cells"},
      {[&] { return master().DisableTable(table()); }, "disabled"},
      {[&] { return master().DeleteTable(table()); }, "gone"},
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

TEST_F(MasterTest, ALostCatalogIsNotTakenForAnEmptyOne) {
  ASSERT_OK(database().Close());
  ASSERT_OK(disk.Remove("data/hbase"));
  EXPECT_ERROR(Open(), Code::kCorruption, "is missing");
}

}  // namespace
}  // namespace kasatka
