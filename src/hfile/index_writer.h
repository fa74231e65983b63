#pragma once

#include <vector>

#include "hfile/block_writer.h"
#include "hfile/index_block.h"
#include "hfile/metadata.h"

namespace kasatka {

// Builds the index of a file's data blocks. Leaves are written among the data as they fill; levels are added above
// them until the root is no larger than a block.
class IndexWriter {
 public:
  IndexWriter(BlockWriter& blocks, size_t block_bytes) : blocks_(blocks), block_bytes_(block_bytes) {}

  // Both are called between blocks.
  void Add(IndexEntry data_block);
  void Finish(Trailer& trailer);

 private:
  // Entries on their way to one index block.
  struct Chunk {
    void Add(IndexEntry entry);

    std::vector<IndexEntry> entries;
    size_t bytes = 0;
  };

  bool IsFull(const Chunk& chunk) const;
  void Write(BlockType type, Chunk& chunk, Chunk& parent);
  void WriteLeaf();
  std::string MiddleBlockPosition() const;

  BlockWriter& blocks_;
  const size_t block_bytes_;
  Chunk leaf_;
  Chunk root_;
  std::vector<size_t> leaf_sizes_;
  uint64_t total_bytes_ = 0;
};

}  // namespace kasatka
