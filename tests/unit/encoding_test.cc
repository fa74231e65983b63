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
    std::string room(plain.size() + 1, '\0');
    EXPECT_ERROR(Decompress(codec, compressed.view(), room), Code::kCorruption, NameIn(kCodecNames, codec));
    EXPECT_ERROR(Decompress(codec, compressed.view(), std::span(room).first(plain.size() - 1)), Code::kCorruption, "");
    room.pop_back();
    EXPECT_ERROR(Decompress(codec, compressed.view().substr(0, compressed.size() - 1), room), Code::kCorruption, "");
    ASSERT_OK(Decompress(codec, compressed.view(), room));
    EXPECT_EQ(room, plain);
  }
}

TEST(CodecTest, ZstdIsReadBareAndInRuns) {
  Buffer frame;
  Compress(Codec::kZstd, "orca", frame);
  EXPECT_TRUE(frame.view().starts_with("\x28\xB5\x2F\xFD"));
  const std::string run =
      ToBigEndian(uint32_t{4}) + ToBigEndian(static_cast<uint32_t>(frame.size())) + std::string(frame.view());
  std::string plain(8, '\0');
  ASSERT_OK(Decompress(Codec::kZstd, run + run, plain));
  EXPECT_EQ(plain, "orcaorca");
}

}  // namespace
}  // namespace kasatka
