#include <gmock/gmock.h>

#include "fs/files.h"
#include "hfile/verify.h"
#include "support/sample_hfile.h"

namespace kasatka {
namespace {

// A file whose blocks hold the rows "a" and "c", and "e".
struct VerifyTest : testing::Test {
  VerifyTest() {
    HFileWriter writer(Must(disk.Create("file")), {.block_bytes = 40}, Codec::kNone, Tags::kDrop);
    for (const char* row : {"a", "c", "e"}) EXPECT_OK(writer.Add({{row, "f", "", 1, CellType::kPut}}));
    EXPECT_OK(writer.Finish({}));
    bytes = Must(ReadFile(disk, "file"));
  }

  std::unique_ptr<HFileReader> Open() {
    EXPECT_OK(WriteFile(disk, "file", bytes));
    return Must(HFileReader::Open(Must(disk.Open("file")), cache));
  }

  Status VerifyWithSecondKey(std::string_view row) {
    constexpr size_t kChecksumTypeAt = 24;
    const size_t root = bytes.find("IDXROOT2");
    bytes[root + kChecksumTypeAt] = static_cast<char>(ChecksumType::kNone);
    const std::string key = EncodeKey(CellKey::FirstOnRow(row));
    bytes.replace(bytes.find(EncodeKey(CellKey::FirstOnRow("e")), root), key.size(), key);
    return VerifyHFile(*Open(), "f");
  }

  MemFileSystem disk;
  BlockCache cache{kMiB};
  std::string bytes;
};

TEST_F(VerifyTest, AnIndexKeyMayBeAnywhereBetweenItsBlocks) { EXPECT_OK(VerifyWithSecondKey("d")); }

// A scan would show every cell, but a get of "c" would go to the second block.
TEST_F(VerifyTest, AnIndexKeyThatHidesEarlierCellsIsRefused) {
  EXPECT_ERROR(VerifyWithSecondKey("b"), Code::kCorruption, "key 1 of an index block is not after the cells before it");
}

TEST_F(VerifyTest, AnIndexKeyThatHidesItsOwnCellsIsRefused) {
  EXPECT_ERROR(VerifyWithSecondKey("f"), Code::kCorruption, "cell 2, in the row 'e', is before its key in the index");
}

TEST_F(VerifyTest, AWrongCountOfCellsIsPlacedAtTheTrailer) {
  Trailer trailer = Open()->trailer();
  ++trailer.cell_count;
  Buffer changed;
  AppendTrailer(trailer, changed);
  const size_t offset = bytes.size() - kTrailerLength;
  bytes.replace(offset, kTrailerLength, changed.view());
  EXPECT_ERROR(VerifyHFile(*Open(), "f"), Code::kCorruption,
               fmt::format("file at offset {}: the trailer counts 4 cells, but there are 3", offset));
}

TEST_F(VerifyTest, AReaderLogsOnlyTheFirstDamage) {
  bytes[kBlockHeaderLength] ^= 1;
  const std::unique_ptr<HFileReader> reader = Open();
  const auto logged_by_read = [&] {
    testing::internal::CaptureStderr();
    ReadContext context;
    reader->NewIterator(context)->Seek({});
    EXPECT_ERROR(context.status, Code::kCorruption, "checksum");
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_THAT(logged_by_read(), testing::HasSubstr("file at offset 0: a block fails its checksum"));
  EXPECT_EQ(logged_by_read(), "");
}

}  // namespace
}  // namespace kasatka
