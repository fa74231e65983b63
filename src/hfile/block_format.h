#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "fs/file_system.h"

namespace kasatka {

// Every part of an HFile but its trailer is a block: a header, a body, and checksums of both. See docs/formats.md.

enum class BlockType : uint8_t {
  kData,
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

// Finishes the block that begins at `start` with room for its header and runs to the end of `out`.
void SealBlock(BlockType type, int64_t previous_of_type_offset, size_t start, Buffer& out);

// Checks the block at the front of `bytes`, moves past it, and returns its body.
StatusOr<std::string_view> TakeBlock(BlockType type, std::string_view& bytes);

// Reads a block into `storage`, checks it, and returns its body.
StatusOr<std::string_view> ReadBlock(const ReadableFile& file, BlockHandle handle, BlockType type, Blocking blocking,
                                     Buffer& storage);

// Says where `damage` is.
Status AtOffset(const ReadableFile& file, uint64_t offset, const Status& damage);

}  // namespace kasatka
