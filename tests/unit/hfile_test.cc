#include <gmock/gmock.h>

#include <thread>

#include "base/logging.h"
#include "fs/files.h"
#include "hfile/verify.h"
#include "support/sample_hfile.h"

namespace kasatka {
namespace {

size_t LowerBound(const SampleHFile& sample, const CellKey& key) {
  const auto is_before = [&](const Cell& cell) { return CompareInFamily(cell, key) < 0; };
  return std::ranges::partition_point(sample.cells(), is_before) - sample.cells().begin();
}

// Makes each move both in the file and in the sorted vector.
class Walk {
 public:
  Walk(SampleHFile& sample, const HFileReader& reader, ReadContext context)
      : sample_(sample), context_(std::move(context)), file_(reader.NewIterator(context_)) {}

  int stalls() const { return stalls_; }

  void MoveAtRandom() {
    const Cell* before = sample_.CellAt(position_);
    const size_t move = sample_.Below(before == nullptr ? 2 : 12);
    if (move == 0) {
      const CellKey key = KeyNear(sample_.Below(sample_.cells().size() + 1));
      file_->Seek(key);
      position_ = LowerBound(sample_, key);
    } else if (move == 1) {
      SeekRowBefore(sample_.Below(20) == 0 ? "" : KeyNear(sample_.Below(sample_.cells().size() + 1)).row);
    } else if (move < 4) {
      const CellKey key = KeyNear(position_ + sample_.Below(30));
      if (CompareInFamily(key, *before) <= 0) return;
      file_->SkipTo(key);
      position_ = LowerBound(sample_, key);
    } else if (move < 6) {
      file_->NextRow();
      position_ = LowerBound(sample_, CellKey::FirstOnRow(std::string(before->row) + '\0'));
    } else {
      file_->Next();
      ++position_;
    }
    ResumeIfStalled();
    ASSERT_TRUE(SameCell(file_->Current(), sample_.CellAt(position_))) << "move " << move;
    ASSERT_TRUE(!file_->InSameRow() || (move >= 6 && file_->Current()->row == before->row));
  }

 private:
  CellKey KeyNear(size_t position) {
    const CellKey* cell = sample_.CellAt(position);
    const CellKey other = sample_.RandomKey();
    if (cell == nullptr) return other;
    const std::array<CellKey, 5> keys = {other, *cell, CellKey::FirstOnRow(cell->row),
                                         CellKey::FirstOnColumn(cell->row, other.qualifier),
                                         CellKey::LastOnColumn(cell->row, cell->qualifier)};
    return keys[sample_.Below(keys.size())];
  }

  void SeekRowBefore(std::string_view row) {
    file_->SeekRowBefore(row);
    const size_t end = row.empty() ? sample_.cells().size() : LowerBound(sample_, CellKey::FirstOnRow(row));
    position_ = end == 0 ? SIZE_MAX : LowerBound(sample_, CellKey::FirstOnRow(sample_.CellAt(end - 1)->row));
  }

  void ResumeIfStalled() {
    while (!context_.status.ok()) {
      ASSERT_EQ(file_->Current(), nullptr);
      ASSERT_NE(context_.status.code(), Code::kCorruption) << context_.status.message();
      ++stalls_;
      context_.status = {};
      const Blocking usual = std::exchange(context_.blocking, Blocking::kAllowed);
      file_->Resume();
      context_.blocking = usual;
    }
    file_->Resume();  // Must do nothing.
  }

  SampleHFile& sample_;
  ReadContext context_;
  std::unique_ptr<CellIterator> file_;
  size_t position_ = SIZE_MAX;
  int stalls_ = 0;
};

struct Case {
  std::string name;
  HFileShape shape;
  uint32_t index_levels = 1;
};

StatusOr<bool> MayHold(const HFileReader& reader, std::string_view row, std::string_view qualifier, Blocking blocking) {
  const std::string column(qualifier);
  BloomQuestion question{.first_row = row, .last_row = row, .qualifiers = {&column, 1}};
  return reader.MayAnswer(question, blocking);
}

void PrintTo(const Case& test_case, std::ostream* out) { *out << test_case.name; }

class HFileTest : public testing::TestWithParam<Case> {
 protected:
  // Returns how often it stalled.
  int WalkAtRandom(size_t cache_bytes, const ReadContext& context) {
    BlockCache cache(cache_bytes);
    const auto reader = Must(sample_.Open(cache));
    if (failing_reads_) {
      sample_.disk().SetHook([this](FileCall /*call*/, const std::string& /*path*/) {
        return sample_.Below(4) == 0 ? Error(Code::kIoError, "bad disk") : Status();
      });
    }
    Walk walk(sample_, *reader, context);
    for (int i = 0; i < 5000 && !HasFailure(); ++i) walk.MoveAtRandom();
    return walk.stalls();
  }

  SampleHFile sample_{GetParam().shape, 1};
  bool failing_reads_ = false;
};

INSTANTIATE_TEST_SUITE_P(
    Shapes, HFileTest,
    testing::Values(Case{"Empty", {}}, Case{"OneCell", {.rows = 1, .max_cells_per_row = 1}},
                    Case{"LargeBlocks", {.rows = 2000, .block_bytes = 64 * kKiB, .bloom = {BloomKind::kNone}}},
                    Case{"GzipPrefix",
                         {.rows = 300, .tags = Tags::kKeep, .codec = Codec::kGzip, .encoding = BlockEncoding::kPrefix}},
                    Case{"SnappyDiff",
                         {.rows = 300,
                          .bloom = {BloomKind::kRowAndColumn},
                          .codec = Codec::kSnappy,
                          .encoding = BlockEncoding::kDiff}},
                    Case{"ZstdFastDiff",
                         {.rows = 300,
                          .bloom = {BloomKind::kRowPrefix, 4},
                          .tags = Tags::kKeep,
                          .codec = Codec::kZstd,
                          .encoding = BlockEncoding::kFastDiff}},
                    Case{"Bzip2RowIndex", {.rows = 30, .codec = Codec::kBzip2, .encoding = BlockEncoding::kRowIndex}},
                    Case{"Lz4InChunks", {.rows = 2500, .block_bytes = 200 * kKiB, .codec = Codec::kLz4}},
                    Case{"EmptySnappy", {.codec = Codec::kSnappy}}, Case{"Tags", {.rows = 300, .tags = Tags::kKeep}},
                    Case{"WideRows", {.rows = 12, .max_cells_per_row = 600, .block_bytes = 2048}},
                    Case{"TwoLevels", {.rows = 400, .index_block_bytes = 1}, 2},
                    Case{"WideRowsOverLeaves", {.rows = 20, .max_cells_per_row = 500, .index_block_bytes = 1}, 3},
                    Case{"FourLevels", {.rows = 3500, .block_bytes = 1, .index_block_bytes = 1}, 4}),
    [](const auto& named) { return named.param.name; });

TEST_P(HFileTest, MovesAsASortedVectorDoes) {
  EXPECT_EQ(WalkAtRandom(64 * kMiB, {}), 0);
  EXPECT_EQ(WalkAtRandom(8 * kKiB, {}), 0);
  EXPECT_EQ(WalkAtRandom(64 * kMiB, {.fill_cache = false}), 0);
}

TEST_P(HFileTest, ResumesAMoveThatWouldBlock) {
  sample_.disk().SetCold(true);
  EXPECT_EQ(WalkAtRandom(8 * kKiB, {.blocking = Blocking::kForbidden}) > 0, !sample_.cells().empty());
}

TEST_P(HFileTest, ResumesAMoveThatFailed) {
  failing_reads_ = true;
  EXPECT_EQ(WalkAtRandom(0, {}) > 0, !sample_.cells().empty());
}

TEST_P(HFileTest, DescribesItself) {
  BlockCache cache(kMiB);
  const auto reader = Must(sample_.Open(cache));
  const std::vector<Cell>& cells = sample_.cells();
  EXPECT_OK(VerifyHFile(*reader, "f"));
  EXPECT_EQ(reader->trailer().index_levels, GetParam().index_levels);
  EXPECT_EQ(reader->trailer().cell_count, cells.size());
  EXPECT_EQ(reader->info().origin.max_sequence_id, 77);
  EXPECT_EQ(reader->info().origin.created_millis, 1234);
  EXPECT_TRUE(reader->info().origin.major_compaction);
  EXPECT_EQ(reader->info().delete_family_count, std::ranges::count(cells, CellType::kDeleteFamily, &Cell::type));
  EXPECT_EQ(reader->MayOverlap("", ""), !cells.empty());
  if (cells.empty()) return;

  EXPECT_EQ(reader->info().min_timestamp, std::ranges::min(cells, {}, &Cell::timestamp).timestamp);
  EXPECT_EQ(reader->info().max_timestamp, std::ranges::max(cells, {}, &Cell::timestamp).timestamp);
  EXPECT_TRUE(reader->MayOverlap("", cells.front().row));
  EXPECT_TRUE(reader->MayOverlap(cells.back().row, ""));
  EXPECT_FALSE(reader->MayOverlap(std::string(cells.back().row) + '\0', ""));
}

TEST_P(HFileTest, BloomFilterPassesEachRow) {
  BlockCache cache(kMiB);
  const auto reader = Must(sample_.Open(cache));
  EXPECT_EQ(reader->info().bloom.kind, sample_.cells().empty() ? BloomKind::kNone : GetParam().shape.bloom.kind);
  for (const Cell& cell : sample_.cells()) {
    ASSERT_TRUE(Must(MayHold(*reader, cell.row, cell.qualifier, Blocking::kAllowed))) << Printable(cell.row);
  }
}

TEST(BloomFilterTest, TurnsAwayMostOtherRows) {
  SampleHFile sample({.rows = 3000}, 1);
  BlockCache cache(kMiB);
  const auto reader = Must(sample.Open(cache));
  sample.disk().SetCold(true);
  const std::string_view present = sample.cells().back().row;
  EXPECT_ERROR(MayHold(*reader, present, "", Blocking::kForbidden), Code::kWouldBlock, "");

  int passed = 0;
  for (int i = 0; i < 5000; ++i) {
    const std::string absent = fmt::format("{}/{}", sample.RandomKey().row, i);
    passed += Must(MayHold(*reader, absent, "", Blocking::kAllowed)) ? 1 : 0;
  }
  EXPECT_LT(passed, 150);
}

// Reads all there is. Whatever comes before an error must be right.
Status ReadWhole(SampleHFile& sample, BlockCache& cache) {
  ASSIGN_OR_RETURN(const auto reader, sample.Open(cache));
  ReadContext context;
  const auto file = reader->NewIterator(context);
  file->Seek({});
  for (const Cell& cell : sample.cells()) {
    RETURN_IF_ERROR(context.status);
    const testing::AssertionResult same = SameCell(file->Current(), &cell);
    EXPECT_TRUE(same);
    if (!same) return {};
    ASSIGN_OR_RETURN(const bool passes, MayHold(*reader, cell.row, cell.qualifier, Blocking::kAllowed));
    EXPECT_TRUE(passes);
    file->Next();
  }
  EXPECT_EQ(file->Current(), nullptr);
  return context.status;
}

class DamagedHFileTest : public testing::Test {
 protected:
  DamagedHFileTest() { SetLogLevel(LogLevel::kNone); }
  ~DamagedHFileTest() override { SetLogLevel(LogLevel::kError); }

  Status ReadAs(const std::string& bytes) {
    EXPECT_OK(WriteFile(sample_.disk(), "sample", bytes));
    return ReadWhole(sample_, cache_);
  }

  SampleHFile sample_{{.rows = 22, .block_bytes = 1, .index_block_bytes = 1, .tags = Tags::kKeep}, 1};
  BlockCache cache_{kMiB};
  const std::string whole_ = Must(ReadFile(sample_.disk(), "sample"));
};

TEST_F(DamagedHFileTest, FlippedByteIsAnErrorUnlessNothingReadsIt) {
  ASSERT_EQ(Must(sample_.Open(cache_))->trailer().index_levels, 2);
  const size_t meta_index_at = whole_.rfind("IDXROOT2");
  const size_t trailer_at = whole_.size() - kTrailerLength;
  for (size_t offset = 0; offset < whole_.size() && !HasFailure(); ++offset) {
    SCOPED_TRACE(fmt::format("offset {}", offset));
    if (offset == trailer_at + 128) offset = whole_.size() - 4;  // Past the padding.
    // The trailer has no checksum, so each of its bits gets a turn.
    for (int mask = offset < trailer_at ? 0xFF : 1; mask <= 0xFF; mask = mask < 0x80 ? mask * 2 : mask + 0x7F) {
      std::string bytes = whole_;
      bytes[offset] = static_cast<char>(bytes[offset] ^ mask);
      const Status status = ReadAs(bytes);
      const bool is_read = offset < meta_index_at || (offset >= whole_.find("FILEINF2") && offset < trailer_at);
      if (is_read || !status.ok()) {
        EXPECT_THAT(Describe(status), testing::HasSubstr("sample at offset"));
      }
    }
  }
}

TEST_F(DamagedHFileTest, EachTruncationIsAnError) {
  ASSERT_OK(ReadAs(whole_));
  for (size_t length = 0; length < whole_.size(); ++length) {
    ASSERT_TRUE(HasStatus(ReadAs(whole_.substr(0, length)), Code::kCorruption, "sample at offset")) << length;
  }
}

TEST(HFileWriterTest, ReportsAFailedWriteOrSync) {
  for (const FileCall failing : {FileCall::kAppend, FileCall::kSyncFile}) {
    MemFileSystem disk;
    disk.SetHook([&](FileCall call, const std::string& /*path*/) {
      return call == failing ? Error(Code::kIoError, "disk full") : Status();
    });
    EXPECT_ERROR(HFileWriter(Must(disk.Create("f")), {}, Codec::kNone, Tags::kDrop).Finish({}), Code::kIoError,
                 "disk full");
  }
}

TEST(SharedHFileTest, ThreadsReadWhileTheCacheEvicts) {
  SampleHFile sample({.rows = 2000, .index_block_bytes = 1}, 1);
  BlockCache cache(32 * kKiB);
  const auto reader = Must(sample.Open(cache));
  const auto read = [&](uint64_t seed) {
    Random random(seed);
    ReadContext context;
    for (int i = 0; i < 5000; ++i) {
      const Cell& wanted = sample.cells()[random.Next() % (i % 2 == 0 ? 50 : sample.cells().size())];
      const auto file = reader->NewIterator(context);
      file->Seek(wanted);
      ASSERT_TRUE(SameCell(file->Current(), sample.CellAt(LowerBound(sample, wanted))));
    }
  };
  std::vector<std::jthread> threads;
  for (uint64_t seed = 0; seed < 4; ++seed) threads.emplace_back(read, seed);
}

}  // namespace
}  // namespace kasatka
