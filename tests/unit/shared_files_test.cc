// Splits, merges, snapshots and clones all share files. Random work on them and on plain maps must give the same
// answers, with the cleaner running and the power failing, and in the end no file may be left.

#include <gmock/gmock.h>

#include <map>

#include "fs/files.h"
#include "model/paths.h"
#include "support/test_database.h"

namespace kasatka {
namespace {

using Rows = std::map<std::string, std::string>;

class Work : public TestDatabase {
 public:
  explicit Work(uint64_t seed) : random_(seed) {
    settings.index_block_bytes = 64;
    settings.wal_segment_bytes = 4 * kKiB;
    EXPECT_OK(Open());
    EXPECT_OK(Create({{"BLOCKSIZE", "60"}}));
    tables_[table()];
  }

  Status Step() {
    const TableName name = std::next(tables_.begin(), static_cast<ptrdiff_t>(Below(tables_.size())))->first;
    const std::string row = Row();
    Region& region = *HostOf(name, row).region;
    switch (Below(12)) {
      case 0:
        return region.Flush().status();
      case 1:
        return region.Compact(Below(2), Compaction::kMajor);
      case 2:
        return Split(region.info(), Below(2) == 0 ? row : "");
      case 3:
        if (region.info().end_key().empty()) return {};
        return master().regions().Merge(
            Lines{region.info().name(), HostOf(name, region.info().end_key()).region->info().name()});
      case 4:
      case 5:
        return UseSnapshot(name, std::to_string(Below(3)));
      case 6:
        return tables_.size() > 1 ? Drop(name) : Status();
      case 7:
        return ReopenOn(disk.AfterPowerLoss(random_.Next()));
      default:
        return WriteRows(name);
    }
  }

  void Check() {
    background->RunAll();
    ASSERT_OK(master().cleaner().Clean());
    disk.SetCold(true);
    for (const auto& [name, rows] : tables_) {
      Lines expected;
      for (const auto& [row, line] : rows) expected.push_back(line);
      ASSERT_EQ(ScanTable(name), expected) << name.name();
      std::ranges::reverse(expected);
      ASSERT_EQ(ScanTable(name, {.reversed = true}), expected) << name.name();
    }
  }

  void RemoveEverything() {
    while (!tables_.empty()) ASSERT_OK(Drop(TableName(tables_.begin()->first)));
    for (const auto& [name, rows] : snapshots_) ASSERT_OK(master().snapshots().Delete(name));
    background->Advance(Milliseconds(1000));
  }

  size_t splits_in_the_middle = 0;

 private:
  size_t Below(size_t bound) { return random_.Next() % bound; }
  std::string Row() { return std::to_string(100 + Below(100)); }

  // Every put to a row has the same key, so only the order of files says which stands.
  Status WriteRows(const TableName& name) {
    for (size_t left = Below(40); left > 0; --left) {
      const std::string row = Row();
      const std::string value = std::to_string(Below(1'000'000));
      const Cell cell = PutOf(row, row.back() < '7' ? "f" : "g", "q", value, 1);
      RETURN_IF_ERROR(StartWrite({cell}, {}, Blocking::kAllowed, name));
      tables_[name][row] = Render(cell);
    }
    return server().AwaitWritten();
  }

  Status Split(const RegionInfo& region, const std::string& row) {
    if (row == region.start_key() && !row.empty()) return {};
    Status status = master().regions().Split(region.name(), row);
    if (row.empty() && status.message().contains("too small")) return {};
    splits_in_the_middle += row.empty() ? 1 : 0;
    return status;
  }

  Status UseSnapshot(const TableName& name, const std::string& snapshot) {
    if (snapshots_.try_emplace(snapshot, tables_[name]).second) {
      return master().snapshots().Take({.name = snapshot, .table = name});
    }
    if (Below(3) == 0) {
      snapshots_.erase(snapshot);
      return master().snapshots().Delete(snapshot);
    }
    const TableName target = Must(TableName::Parse(std::array{"t", "u.v", "w-x"}[Below(3)]));
    const bool exists = !tables_.insert_or_assign(target, snapshots_[snapshot]).second;
    if (exists) RETURN_IF_ERROR(master().tables().Disable(target));
    RETURN_IF_ERROR(master().snapshots().Restore(snapshot, target));
    return exists ? master().tables().Enable(target) : Status();
  }

  Status Drop(const TableName& name) {
    tables_.erase(name);
    RETURN_IF_ERROR(master().tables().Disable(name));
    return master().tables().Delete(name);
  }

  Random random_;
  std::map<TableName, Rows> tables_;
  std::map<std::string, Rows> snapshots_;
};

TEST(SharedFilesTest, EveryTableKeepsItsRowsAndNoFileIsLeft) {
  size_t splits_in_the_middle = 0;
  for (uint64_t seed = 0; seed < 15; ++seed) {
    Work work(seed);
    for (int step = 0; step < 120; ++step) {
      SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
      ASSERT_OK(work.Step());
      ASSERT_NO_FATAL_FAILURE(work.Check());
    }
    ASSERT_NO_FATAL_FAILURE(work.RemoveEverything());
    EXPECT_THAT(Must(ListIfExists(work.disk, std::string(kArchivePath))), testing::IsEmpty()) << "seed " << seed;
    EXPECT_THAT(Must(work.disk.List("data/default")), testing::IsEmpty());
    splits_in_the_middle += work.splits_in_the_middle;
  }
  EXPECT_GT(splits_in_the_middle, 10);
}

TEST(SharedFilesTest, ACompactionWhoseCommitIsInDoubtNeverBorrowsItsInputsAgain) {
  TestDatabase db;
  ASSERT_OK(db.Open());
  ASSERT_OK(db.Create());
  ASSERT_OK(db.Write({PutOf("a", "f", "q", "borrowed", 1)}));
  ASSERT_OK(db.master().regions().Split(db.region().info().name(), "m"));
  db.disk.SetHook([renamed = false](FileCall call, const std::string& path) mutable {
    const bool fails = renamed && call == FileCall::kSyncPath;
    renamed = call == FileCall::kRename && path.ends_with(".manifest");
    return fails ? Error(Code::kIoError, "bad disk") : Status();
  });
  EXPECT_ERROR(db.region().Compact(0, Compaction::kMajor), Code::kIoError, "bad disk");
  db.disk.SetHook(nullptr);
  ASSERT_OK(db.master().cleaner().Clean());
  ASSERT_OK(db.Write({PutOf("b", "f", "q", "own", 1)}));
  ASSERT_OK(db.region().Flush());

  ASSERT_OK(db.ReopenOn(db.disk.AfterPowerLoss(0)));
  EXPECT_THAT(db.Scan(), testing::ElementsAre("a f:q@1=borrowed", "b f:q@1=own"));
}

TEST(SharedFilesTest, ASplitHalvesTheBytesAndWritesNoCell) {
  TestDatabase db;
  db.settings.index_block_bytes = 64;
  ASSERT_OK(db.Open());
  ASSERT_OK(db.Create({{"BLOCKSIZE", "200"}}));
  for (int row = 1000; row < 3000; ++row) ASSERT_OK(db.StartWrite({PutOf(std::to_string(row), "f", "q", "v")}));
  ASSERT_OK(db.master().regions().Split(db.region().info().name(), ""));
  db.background->RunAll();

  const std::vector<RegionLoad> loads = db.server().Loads();
  ASSERT_EQ(loads.size(), 2);
  EXPECT_NEAR(std::stoi(loads[1].region.start_key()), 2000, 100);
  for (const RegionLoad& load : loads) {
    EXPECT_THAT(Must(db.disk.List(RegionPath(load.region) + "/f")), testing::ElementsAre(testing::StartsWith("t=")));
  }
}

}  // namespace
}  // namespace kasatka
