#include "hfile/block_cache.h"

#include <gtest/gtest.h>

#include "support/sample_hfile.h"

namespace kasatka {
namespace {

constexpr size_t kCapacity = 100 * kKiB;

// A file many times the size of the cache.
class BlockCacheTest : public testing::Test {
 protected:
  BlockCacheTest() {
    sample_.disk().SetHook([this](FileCall call, const std::string& /*path*/) {
      if (call == FileCall::kRead) ++reads_;
      return Status();
    });
  }

  // Each returns how many blocks came from the disk.
  int Scan(const HFileReader& reader, ReadContext context = {}) {
    reads_ = 0;
    const auto file = reader.NewIterator(context);
    for (file->Seek({}); file->Current() != nullptr; file->NextRow()) EXPECT_LE(cache_.used_bytes(), kCapacity);
    return reads_;
  }

  int GetTenRows(const HFileReader& reader, size_t first = 0) {
    reads_ = 0;
    ReadContext context;
    for (size_t i = 0; i < 10; ++i) reader.NewIterator(context)->Seek(sample_.cells().at(first + (i * 100)));
    return reads_;
  }

  SampleHFile sample_{{.rows = 6000, .block_bytes = 1024}, 1};
  BlockCache cache_{kCapacity};
  std::unique_ptr<HFileReader> reader_ = Must(sample_.Open(cache_));
  int reads_ = 0;
};

TEST_F(BlockCacheTest, FillsUpToItsCapacity) {
  EXPECT_GT(Scan(*reader_), 400);
  EXPECT_GT(cache_.used_bytes(), kCapacity * 9 / 10);
}

TEST_F(BlockCacheTest, ScansDoNotPushOutWhatWasUsedTwice) {
  EXPECT_EQ(GetTenRows(*reader_), 10);
  EXPECT_EQ(GetTenRows(*reader_), 0);
  const auto cold = Must(sample_.Open(cache_));
  for (int i = 0; i < 3; ++i) Scan(*cold);
  EXPECT_EQ(GetTenRows(*reader_), 0);
}

TEST_F(BlockCacheTest, FollowsAMovingHotSet) {
  for (size_t first = 0; first < 10'000; first += 1000) {
    for (int i = 0; i < 3; ++i) GetTenRows(*reader_, first);
    EXPECT_EQ(GetTenRows(*reader_, first), 0) << first;
  }
  EXPECT_GT(GetTenRows(*reader_), 0);
}

TEST_F(BlockCacheTest, ReadThatDoesNotFillLeavesItEmpty) {
  Scan(*reader_, {.fill_cache = false});
  EXPECT_EQ(cache_.used_bytes(), 0);
}

TEST_F(BlockCacheTest, ClosingAFileFreesItsBlocksAlone) {
  GetTenRows(*reader_);
  const size_t used = cache_.used_bytes();
  GetTenRows(*Must(sample_.Open(cache_)));
  EXPECT_EQ(cache_.used_bytes(), used);
  EXPECT_EQ(GetTenRows(*reader_), 0);
  reader_.reset();
  EXPECT_EQ(cache_.used_bytes(), 0);
}

TEST_F(BlockCacheTest, EvictedBlockLastsWhileItIsInUse) {
  ReadContext context;
  const auto file = reader_->NewIterator(context);
  file->Seek({});
  Scan(*Must(sample_.Open(cache_)));
  EXPECT_EQ(GetTenRows(*reader_), 10);
  EXPECT_TRUE(SameCell(file->Current(), sample_.CellAt(0)));
}

}  // namespace
}  // namespace kasatka
