#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "fs/file_system.h"
#include "model/file_format.h"

namespace kasatka {

// Every part of an HFile but its trailer is a block: a header, a body, and checksums of both. See docs/formats.md.

enum class BlockType : uint8_t {
  kData,
  kEncodedData,
  kLeafIndex,
  kIntermediateIndex,
  kRootIndex,
  kBloomChunk,
  kBloomMeta,
  kFileInfo,
  kCount,
};

inline constexpr size_t kBlockHeaderLength = 33;

struct BlockHandle {
  uint64_t offset = 0;
  uint32_t size = 0;  // On disk, with its header and checksums.
};

// The numbers are HBase's.
enum class ChecksumType : uint8_t { kNone, kCrc32, kCrc32c };

// How all the blocks of one file are written.
struct BlockFormat {
  Codec codec = Codec::kNone;
  ChecksumType checksum = ChecksumType::kCrc32c;
  uint32_t bytes_per_checksum = 16 * 1024;
};

// Finishes the block that begins at `start` with room for its header, and whose plain body runs to the end of `out`.
void SealBlock(BlockType type, BlockFormat format, int64_t previous_of_type_offset, size_t start, Buffer& out);

// Checks the block at the front of `bytes`, moves past it, and returns its plain body. That views `bytes` or, if it
// was compressed, `storage`.
StatusOr<std::string_view> TakeBlock(BlockType type, Codec codec, std::string_view& bytes, Buffer& storage);

// Reads a block, checks it, and returns its plain body, which is in `storage`.
StatusOr<std::string_view> ReadBlock(const ReadableFile& file, BlockHandle handle, BlockType type, Codec codec,
                                     Blocking blocking, Buffer& storage);

// Says where `damage` is.
Status AtOffset(const ReadableFile& file, uint64_t offset, const Status& damage);

}  // namespace kasatka
