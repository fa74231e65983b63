#pragma once

#include <string>
#include <vector>

#include "hfile/block_writer.h"
#include "hfile/bloom.h"
#include "hfile/index_block.h"

namespace kasatka {

// Builds a Bloom filter of a file's rows, in chunks that are written among the data and cached like it.
class BloomWriter {
 public:
  BloomWriter(BlockWriter& blocks, size_t chunk_bytes)
      : blocks_(blocks), keys_per_chunk_(chunk_bytes * 8 / kBloomBitsPerKey) {}

  // Each row once, in order.
  void Add(std::string_view row);

  // These are called between blocks.
  void WriteFullChunks();
  void WriteAllChunks();
  void WriteMeta();

 private:
  struct Chunk {
    std::string first_row;
    std::vector<BloomHash> keys;
  };

  void WriteChunks(size_t count);

  BlockWriter& blocks_;
  const size_t keys_per_chunk_;
  std::vector<Chunk> pending_;
  std::vector<IndexEntry> index_;
  uint64_t total_bytes_ = 0;
  uint64_t key_count_ = 0;
};

}  // namespace kasatka
