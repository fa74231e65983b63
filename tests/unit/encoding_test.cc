#include "hfile/encoding.h"

#include "base/random.h"
#include "hfile/codec.h"
#include "support/sample_hfile.h"

namespace kasatka {
namespace {

// A checksum vouches only that a block is as it was written, and a file may come from anywhere.
TEST(EncodingTest, ADamagedBlockIsRefusedOrStaysWithinItsBounds) {
  SampleHFile sample({.rows = 15, .tags = Tags::kKeep}, 1);
  const CellLayout layout{.has_tags = true};
  Buffer plain;
  for (const Cell& cell : sample.cells()) AppendToDataBlock(cell, layout, plain);

  for (const BlockEncoding encoding :
       {BlockEncoding::kPrefix, BlockEncoding::kDiff, BlockEncoding::kFastDiff, BlockEncoding::kRowIndex}) {
    Buffer encoded;
    EncodeBlock(encoding, layout, plain.view(), encoded);
    Buffer whole;
    ASSERT_EQ(Must(DecodeBlock(encoding, layout, encoded.view(), whole)), plain.view());

    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
      std::string damaged(encoded.view().substr(0, round % 10 == 0 ? sample.Below(encoded.size()) + 1 : SIZE_MAX));
      damaged[sample.Below(damaged.size())] = static_cast<char>(sample.Below(256));
      Buffer storage;
      const auto decoded =
          DecodeBlock(encoding, {.has_tags = true, .compresses_tags = round % 4 == 0}, damaged, storage);
      refused += decoded.ok() ? 0 : 1;
      ASSERT_LE(decoded.ok() ? decoded->size() : 0, std::max(storage.size(), damaged.size()));
    }
    EXPECT_GT(refused, 100);
  }
}

TEST(CodecTest, ABlockOfAnotherLengthIsRefused) {
  const std::string plain(300'000, 'x');
  for (const Codec codec : {Codec::kGzip, Codec::kSnappy, Codec::kLz4, Codec::kBzip2, Codec::kZstd}) {
    Buffer compressed;
    Compress(codec, plain, compressed);
    Buffer out;
    EXPECT_ERROR(Decompress(codec, compressed.view(), plain.size() + 1, out), Code::kCorruption,
                 NameIn(kCodecNames, codec));
    EXPECT_ERROR(Decompress(codec, compressed.view(), plain.size() - 1, out), Code::kCorruption, "");
    const std::string_view cut = compressed.view().substr(0, compressed.size() - 1);
    EXPECT_ERROR(Decompress(codec, cut, plain.size(), out), Code::kCorruption, "");
    ASSERT_OK(Decompress(codec, compressed.view(), plain.size(), out));
    EXPECT_EQ(out.view(), plain);
  }
}

TEST(CodecTest, MemoryIsTakenForWhatABlockHoldsAndNotForWhatItClaims) {
  const std::string plain(5 * kMiB, 'x');
  for (const Codec codec : {Codec::kGzip, Codec::kSnappy, Codec::kLz4, Codec::kBzip2, Codec::kZstd}) {
    Buffer large;
    Compress(codec, plain, large);
    Buffer out;
    ASSERT_OK(Decompress(codec, large.view(), plain.size(), out));
    EXPECT_TRUE(out.view() == plain);

    Buffer small;
    Compress(codec, "orca", small);
    out = {};
    EXPECT_ERROR(Decompress(codec, small.view(), INT32_MAX, out), Code::kCorruption, "not 2147483647 bytes");
    EXPECT_LE(out.capacity(), 2 * kMiB);
  }
}

TEST(EncodingTest, MemoryIsTakenForWhatABlockHoldsAndNotForWhatItClaims) {
  const std::string row(10'000, 'r');
  Buffer plain;
  for (int64_t time = 2'000; time > 0; --time) AppendToDataBlock({{row, "f", "", time, CellType::kPut}}, {}, plain);
  for (const BlockEncoding encoding : {BlockEncoding::kPrefix, BlockEncoding::kDiff, BlockEncoding::kFastDiff}) {
    Buffer encoded;
    EncodeBlock(encoding, {}, plain.view(), encoded);
    StoreBigEndian(encoded.data() + 2, INT32_MAX);
    Buffer storage;
    EXPECT_TRUE(Must(DecodeBlock(encoding, {}, encoded.view(), storage)) == plain.view());
    EXPECT_LT(storage.capacity(), 4 * plain.size());
  }
}

TEST(CodecTest, ZstdIsReadBareAndInRuns) {
  Buffer frame;
  Compress(Codec::kZstd, "orca", frame);
  EXPECT_TRUE(frame.view().starts_with("\x28\xB5\x2F\xFD"));
  const std::string run =
      ToBigEndian(uint32_t{4}) + ToBigEndian(static_cast<uint32_t>(frame.size())) + std::string(frame.view());
  Buffer plain;
  ASSERT_OK(Decompress(Codec::kZstd, run + run, 8, plain));
  EXPECT_EQ(plain.view(), "orcaorca");
}

}  // namespace
}  // namespace kasatka
