#include "hfile/index_writer.h"

#include <numeric>

namespace kasatka {
namespace {

// However long the keys, each level is this many times smaller than the one below.
constexpr size_t kMinEntriesPerBlock = 16;
constexpr size_t kEntryOverhead = 16;

}  // namespace

void IndexWriter::Chunk::Add(IndexEntry entry) {
  bytes += kEntryOverhead + entry.key.size();
  entries.push_back(std::move(entry));
}

bool IndexWriter::IsFull(const Chunk& chunk) const {
  return chunk.bytes >= block_bytes_ && chunk.entries.size() > kMinEntriesPerBlock;
}

void IndexWriter::Add(IndexEntry data_block) {
  leaf_.Add(std::move(data_block));
  if (IsFull(leaf_)) WriteLeaf();
}

void IndexWriter::WriteLeaf() {
  leaf_sizes_.push_back(leaf_.entries.size());
  Write(BlockType::kLeafIndex, leaf_, root_);
}

void IndexWriter::Write(BlockType type, Chunk& chunk, Chunk& parent) {
  blocks_.Begin();
  AppendInnerIndex(chunk.entries, blocks_.buffer());
  total_bytes_ += blocks_.body_length();
  parent.Add({blocks_.End(type), std::move(chunk.entries.front().key)});
  chunk = {};
}

// HBase splits a region at this block, and finds it by its leaf and its place there.
std::string IndexWriter::MiddleBlockPosition() const {
  size_t place = (std::reduce(leaf_sizes_.begin(), leaf_sizes_.end()) - 1) / 2;
  size_t leaf = 0;
  while (place >= leaf_sizes_[leaf]) place -= leaf_sizes_[leaf++];
  const BlockHandle handle = root_.entries[leaf].handle;
  return ToBigEndian(handle.offset) + ToBigEndian(handle.size) + ToBigEndian(static_cast<uint32_t>(place));
}

void IndexWriter::Finish(Trailer& trailer) {
  std::string middle;
  if (leaf_sizes_.empty()) {
    root_ = std::move(leaf_);
    trailer.index_levels = 1;
  } else {
    if (!leaf_.entries.empty()) WriteLeaf();
    middle = MiddleBlockPosition();
    trailer.index_levels = 2;
  }

  for (; IsFull(root_); ++trailer.index_levels) {
    Chunk level = std::exchange(root_, {});
    Chunk chunk;
    for (size_t i = 0; i < level.entries.size(); ++i) {
      chunk.Add(std::move(level.entries[i]));
      if (IsFull(chunk) || i + 1 == level.entries.size()) Write(BlockType::kIntermediateIndex, chunk, root_);
    }
  }

  blocks_.Begin();
  AppendRootIndex(root_.entries, blocks_.buffer());
  blocks_.buffer().Append(middle);
  trailer.index_bytes = total_bytes_ + blocks_.body_length();
  trailer.root_entries = root_.entries.size();
  trailer.load_on_open_offset = blocks_.End(BlockType::kRootIndex).offset;
}

}  // namespace kasatka
