// Each file of a crashed database is damaged in turn. No read may then be wrong, and only what needs that file may
// fail.

#include <gmock/gmock.h>

#include "fs/files.h"
#include "master/snapshot_files.h"
#include "master/table_folders.h"
#include "model/paths.h"
#include "region/region_directory.h"
#include "support/test_database.h"

namespace kasatka {
namespace {

using testing::HasSubstr;

void ListFiles(FileSystem& fs, const std::string& folder, Lines& files) {
  for (const std::string& name : Must(fs.List(folder))) {
    const std::string path = JoinPath(folder, name);
    fs.Open(path).ok() ? files.push_back(path) : ListFiles(fs, path, files);
  }
}

class DamageTest : public testing::Test, protected TestDatabase {
 protected:
  // Two regions with flushed files, a snapshot of those, and edits that only the log has.
  void SetUp() override {
    SetLogLevel(LogLevel::kNone);
    ASSERT_OK(Open());
    ASSERT_OK(Create({{"BLOCKSIZE", "1024"}}, {"row20"}));
    WriteRows("f", std::string(100, 'x'));
    ASSERT_OK(master().snapshots().Take({.name = "s", .table = table()}));
    in_snapshot_ = ScanTable(table());
    WriteRows("g", "logged");
    for (int i = 0; i < 2; ++i) background->Advance(Milliseconds(100));  // The logs vouch for their last records.
    regions_ = Must(master().tables().Find(table()))->AssignedRegions();
    for (const RegionInfo& region : regions_) expected_.push_back(Must(Read(region)));
    crashed_ = Copy(disk);
  }

  void WriteRows(std::string_view family, const std::string& value) {
    for (int row = 0; row < 40; ++row) ASSERT_OK(Write({PutOf(fmt::format("row{:02}", row), family, "q", value)}));
  }

  static MemFileSystem Copy(MemFileSystem& from) {
    MemFileSystem copy;
    Lines files;
    ListFiles(from, "", files);
    for (const std::string& path : files) {
      EXPECT_OK(MakeDirectories(copy, ParentOf(path)));
      EXPECT_OK(WriteFile(copy, path, Must(ReadFile(from, path))));
    }
    return copy;
  }

  StatusOr<Lines> Read(const RegionInfo& region) {
    ASSIGN_OR_RETURN(const auto hosted, server().Find(region.name()));
    RegionContents& contents = hosted->region->contents();
    Lines lines;
    // Gets too, since only they read Bloom filters.
    for (int row = -1; row < 40; row += row < 0 ? 1 : 13) {
      Query query;
      if (row >= 0) query.SelectRow(fmt::format("row{:02}", row));
      ScanBatch batch;
      RETURN_IF_ERROR(
          RegionScanner(contents, clock, Must(contents.TakeSnapshot()), query).Fill({}, Blocking::kAllowed, batch));
      for (const Cell& cell : Cells(batch.cells.view())) lines.push_back(Render(cell));
    }
    return lines;
  }

  // Returns whether the damage was noticed.
  bool OpenAndCheck(const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    const auto expect_named = [&](const Status& error) {
      EXPECT_THAT(std::string(error.message()), HasSubstr(name));
      return true;
    };
    if (const Status opened = Open(); !opened.ok()) {
      EXPECT_THAT(path, testing::ContainsRegex("^(MasterData|data/hbase/catalog|kasatka.version)"));
      return expect_named(opened);
    }
    background->RunAll();
    background->Advance(Milliseconds(1000));  // A missing file counts at the second try.
    bool noticed = false;
    for (size_t i = 0; i < regions_.size(); ++i) {
      const StatusOr<Lines> lines = Read(regions_[i]);
      if (lines.ok()) {
        EXPECT_EQ(*lines, expected_[i]);
        continue;
      }
      EXPECT_TRUE(path.starts_with(RegionPath(regions_[i])) || path.starts_with("WALs")) << "it has spread";
      EXPECT_THAT(lines.status().code(), testing::AnyOf(Code::kCorruption, Code::kUnsupported))
          << "clients would retry";
      noticed = expect_named(lines.status());
    }
    if (path.starts_with(kSnapshotsPath)) {
      const TableName clone = Must(TableName::Parse("clone"));
      if (const Status restored = master().snapshots().Restore("s", clone); !restored.ok()) {
        return expect_named(restored.message().contains("no snapshot") ? restored.WithContext(name) : restored);
      }
      EXPECT_EQ(ScanTable(clone), in_snapshot_);
    }
    // Only a repair reads these.
    if (name == ".regioninfo") {
      const StatusOr<RegionInfo> info = ReadRegionInfo(disk, ParentOf(path));
      if (!info.ok()) return expect_named(info.status());
      EXPECT_EQ(info->end_key(), *info == regions_[0] ? "row20" : "");
    } else if (name.starts_with(".tableinfo")) {
      const StatusOr<TableSchema> schema = ReadTableDescriptor(disk, table());
      if (!schema.ok()) return expect_named(schema.status());
      EXPECT_EQ(schema->families.size(), 2);
      EXPECT_EQ(schema->families.at(1).attributes,
                Must(master().tables().Find(table()))->schema.families[1].attributes);
    }
    return noticed;
  }

  // With no bytes, the file is removed.
  bool Try(const std::string& path, const std::optional<std::string>& bytes) {
    disk = Copy(crashed_);
    EXPECT_OK(bytes ? WriteFile(disk, path, *bytes) : disk.Remove(path));
    return OpenAndCheck(path);
  }

  MemFileSystem crashed_;
  std::vector<RegionInfo> regions_;
  std::vector<Lines> expected_;
  Lines in_snapshot_;
};

TEST_F(DamageTest, IsNamedAndContainedOrElseHarmless) {
  constexpr size_t kFlipsPerFile = 150;
  Lines files;
  ListFiles(crashed_, "", files);
  ASSERT_GE(files.size(), 14);
  Random dice(7);
  for (const std::string& path : files) {
    const std::string whole = Must(ReadFile(crashed_, path));
    size_t noticed = 0;
    for (size_t flip = 0; flip < std::min(kFlipsPerFile, whole.size()) && !HasFailure(); ++flip) {
      const size_t offset = whole.size() <= kFlipsPerFile ? flip : dice.Next() % whole.size();
      SCOPED_TRACE(fmt::format("a bit of {} at offset {}", path, offset));
      std::string bytes = whole;
      bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << (dice.Next() % 8)));
      noticed += Try(path, bytes) ? 1 : 0;
    }
    ASSERT_FALSE(HasFailure());
    EXPECT_GT(noticed, 0) << path;
    if (path.ends_with(".log")) continue;  // Nothing records where the newest ends.
    SCOPED_TRACE(path + ", cut short or removed");
    EXPECT_TRUE(Try(path, whole.substr(0, whole.size() / 2)) || path == "kasatka.version");
    EXPECT_TRUE(Try(path, ""));
    EXPECT_TRUE(Try(path, std::nullopt));
  }
}

TEST_F(DamageTest, PuttingBackAGoodCopyIsEnough) {
  const std::string path = JoinPath(RegionPath(regions_[0]), ".manifest");
  ASSERT_TRUE(Try(path, "damaged"));
  ASSERT_OK(WriteFile(disk, path, Must(ReadFile(crashed_, path))));
  background->RunAll();
  background->Advance(Milliseconds(10'000));
  EXPECT_EQ(Must(Read(regions_[0])), expected_[0]);
}

}  // namespace
}  // namespace kasatka
