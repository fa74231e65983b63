#pragma once

#include <string>
#include <vector>

#include "hfile/block_writer.h"
#include "hfile/bloom.h"
#include "hfile/index_block.h"

namespace kasatka {

// Builds a Bloom filter of a file's cells, in chunks that are written among the data and cached like it.
class BloomWriter {
 public:
  BloomWriter(BlockWriter& blocks, BloomShape shape, size_t chunk_bytes)
      : blocks_(blocks), shape_(shape), keys_per_chunk_(chunk_bytes * 8 / kBloomBitsPerKey) {}

  // Each cell, in order.
  void Add(const CellKey& cell, bool starts_row) {
    if (starts_row || shape_.kind == BloomKind::kRowAndColumn) AddKey(BloomKeyOf(shape_, cell, storage_));
  }

  std::string_view last_key() const { return last_key_.view(); }

  // These are called between blocks.
  void WriteFullChunks();
  void WriteAllChunks();
  void WriteMeta();

 private:
  struct Chunk {
    std::string first_key;
    std::vector<BloomHash> keys;
  };

  void AddKey(std::string_view key);
  void WriteChunks(size_t count);

  BlockWriter& blocks_;
  const BloomShape shape_;
  const size_t keys_per_chunk_;
  Buffer storage_;
  Buffer last_key_;
  std::vector<Chunk> pending_;
  std::vector<IndexEntry> index_;
  uint64_t total_bytes_ = 0;
  uint64_t key_count_ = 0;
};

}  // namespace kasatka
