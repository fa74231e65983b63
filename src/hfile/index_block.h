#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/byte_reader.h"
#include "base/status.h"
#include "hfile/block.h"
#include "hfile/block_format.h"
#include "hfile/row_heads.h"
#include "model/cell.h"

namespace kasatka {

// The key is not after the first in its block, and is after the last in the block before.
struct IndexEntry {
  BlockHandle handle;
  std::string key;
};

// HFile has one layout for the root of an index and another for the levels below.
void AppendRootIndex(std::span<const IndexEntry> entries, Buffer& out);
void AppendInnerIndex(std::span<const IndexEntry> entries, Buffer& out);

// One block of an index, at any level, with a slot for each block that it points to.
class IndexBlock final : public Block {
 public:
  // The data index has whole keys; a Bloom filter's has bare rows.
  enum class Keys : bool { kCells, kRows };

  Status DecodeRoot(size_t count, Keys keys);
  Status DecodeInner();

  size_t MemoryBytes() const override;

  size_t size() const { return entries_.size(); }
  size_t unread_length() const { return unread_length_; }  // Of the body, after the entries.
  BlockHandle HandleAt(size_t i) const { return entries_[i].handle; }
  BlockSlot& SlotAt(size_t i) { return entries_[i].slot; }
  CellKey KeyAt(size_t i) const {
    return keys_ == Keys::kCells ? DecodeKey(entries_[i].key) : CellKey::FirstOnRow(entries_[i].key);
  }

  // How many entries have a key that is before `key`, or not after it.
  size_t CountBefore(const CellKey& key) const { return CountBelow(key, 0); }
  size_t CountNotAfter(const CellKey& key) const { return CountBelow(key, 1); }

 private:
  struct Entry {
    BlockHandle handle;
    std::string_view key;
    BlockSlot slot;
  };

  size_t CountBelow(const CellKey& key, int order) const;
  Status Finish(const ByteReader& in);

  Keys keys_ = Keys::kCells;
  size_t unread_length_ = 0;
  std::vector<Entry> entries_;
  RowHeads heads_;
};

inline IndexBlock& AsIndex(const Shared<Block>& block) { return static_cast<IndexBlock&>(*block); }

// Copies the entries.
StatusOr<Shared<Block>> MakeRootIndex(std::string_view entries, size_t count, IndexBlock::Keys keys);

}  // namespace kasatka
