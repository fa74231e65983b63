#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "model/cell.h"
#include "model/file_format.h"

namespace kasatka {

// HBase's Bloom filter, bit for bit.

inline constexpr uint32_t kBloomFormatVersion = 3;
inline constexpr uint32_t kMurmurHashType = 1;

// These give about 1% false positives.
inline constexpr uint32_t kBloomHashCount = 7;
inline constexpr uint32_t kBloomBitsPerKey = 10;

struct BloomHash {
  explicit BloomHash(std::string_view key);

  uint32_t first;
  uint32_t step;
};

// What a filter of this shape holds for a cell. It views the cell or `storage`.
std::string_view BloomKeyOf(BloomShape shape, const CellKey& cell, Buffer& storage);

void AppendBloomChunk(std::span<const BloomHash> keys, Buffer& out);

bool BloomChunkMayContain(std::string_view chunk, uint32_t hash_count, BloomHash key);

}  // namespace kasatka
