#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "fs/file_system.h"
#include "hfile/block_cache.h"
#include "hfile/bloom_reader.h"
#include "hfile/index_block.h"
#include "hfile/metadata.h"
#include "model/cell_iterator.h"

namespace kasatka {

// An open HFile. Damage is an error that names the file and the offset, and the first that a read meets is
// logged too. Safe for any number of threads.
class HFileReader {
 public:
  // Reads the trailer, the file info and the roots of the indexes; the rest is read on demand, through `cache`.
  static StatusOr<std::unique_ptr<HFileReader>> Open(std::unique_ptr<ReadableFile> file, BlockCache& cache,
                                                     Caching caching = Caching::kNormal);

  HFileReader(const HFileReader&) = delete;
  HFileReader& operator=(const HFileReader&) = delete;
  ~HFileReader();

  const ReadableFile& file() const { return *file_; }
  const std::string& name() const { return file_->name(); }
  uint64_t size() const { return file_->size(); }
  const Trailer& trailer() const { return trailer_; }
  const FileInfo& info() const { return info_; }

  // These need a file that has cells.
  std::string_view first_row() const { return first_row_; }
  std::string_view last_row() const { return RowOfKey(info_.last_key.data()); }

  // The offset of the data block in which `row` would begin.
  StatusOr<uint64_t> OffsetOfRow(std::string_view row) const;

  // A row that is not after the first of the data block at this offset, nor before the last of the block before.
  StatusOr<std::string> RowAtOffset(uint64_t offset) const;

  // Returns how many blocks were there.
  size_t EvictFromCache() const { return has_used_cache_ ? cache_.EvictFile(this) : 0; }

  // Whether any row may be in [first, last]. An empty `last` is no bound.
  bool MayOverlap(std::string_view first, std::string_view last) const;
  // Asks the Bloom filter, if there is one.
  StatusOr<bool> MayAnswer(BloomQuestion& question, Blocking blocking) const {
    return bloom_.MayAnswer(*this, question, blocking);
  }

  // It must not outlive this or `context`.
  std::unique_ptr<CellIterator> NewIterator(ReadContext& context) const;

  // For the rest of this folder: the root of the index, and the block that entry `i` of an index block points to.
  const Shared<Block>& root() const { return root_; }
  StatusOr<Shared<Block>> Child(const Shared<Block>& index, size_t i, BlockType type, Blocking blocking,
                                bool fill_cache) const;
  // The same, of an index block that has `below` levels of index under it.
  StatusOr<Shared<Block>> LowerIndex(const Shared<Block>& index, size_t i, uint32_t below) const;

 private:
  HFileReader(std::unique_ptr<ReadableFile> file, BlockCache& cache, Caching caching)
      : file_(std::move(file)), cache_(cache), caching_(caching) {}

  Status Load();
  StatusOr<uint64_t> FirstOffsetUnder(Shared<Block> index, size_t i, uint32_t below) const;
  Status DecodeRoot(std::string_view bytes);
  Status DecodeInfoAndBloom(std::string_view bytes);
  StatusOr<Shared<Block>> Read(BlockHandle handle, BlockType type, Blocking blocking) const;

  const std::unique_ptr<ReadableFile> file_;
  BlockCache& cache_;
  const Caching caching_;
  Trailer trailer_;
  FileInfo info_;
  Shared<Block> root_;
  BloomReader bloom_;
  std::string_view first_row_;
  mutable std::atomic<bool> has_used_cache_ = false;
  mutable std::atomic<bool> has_logged_damage_ = false;
};

}  // namespace kasatka
