#include <optional>
#include <string>

#include "hfile/data_block.h"
#include "hfile/reader.h"
#include "model/plain_rows.h"

namespace kasatka {
namespace {

// An entry of an index block, which it keeps in memory.
struct IndexPosition {
  explicit operator bool() const { return static_cast<bool>(index); }
  CellKey key() const { return AsIndex(index).KeyAt(entry); }

  Shared<Block> index;
  size_t entry = 0;
};

class FileIterator final : public CellIterator {
 public:
  FileIterator(const HFileReader& reader, ReadContext& context) : reader_(reader), context_(context) {}

  void Seek(const CellKey& key) override {
    if (!SeekInOneBlock(key)) EnterNextBlock();
  }

  void SkipTo(const CellKey& key) override {
    constexpr int kStepsBeforeSeeking = 4;
    for (int steps = 0; steps < kStepsBeforeSeeking && next_offset_ < block().body.size(); ++steps) {
      Step();
      if (CompareInFamily(cell_, key) >= 0) return Land(&cell_);
    }
    Seek(key);
  }

  void SeekRowBefore(std::string_view row) override {
    stalled_ = Stalled::kNo;
    std::optional<CellKey> bound;
    if (!row.empty()) bound = CellKey::FirstOnRow(row);
    IndexPosition holds_bound;
    while (Descend([&](const IndexBlock& index) { return bound ? index.CountBefore(*bound) : index.size(); })) {
      size_t mark = row.empty() ? block().mark_count() : block().MarksBefore(row);
      if (mark == 0) {
        // The block's key in the index is before the row, but its cells are not.
        holds_bound = start_;
        bound = holds_bound.key();
        continue;
      }
      for (--mark; !block().StartsRow(mark);) --mark;
      if (mark > 0) return MoveToMark(mark);
      const std::string found(block().RowAt(0));  // It may begin in an earlier block.
      return Seek(CellKey::FirstOnRow(found));
    }
    StallIfFailed(Stalled::kSeekRowBefore, std::string(row));
  }

  void Next() override {
    if (next_offset_ == block().body.size()) [[unlikely]] {
      return EnterNextBlock();
    }
    Step();
  }

  void NextRow() override {
    const size_t mark = block().RowMarkFrom(next_mark_);
    if (mark < block().mark_count()) return MoveToMark(mark);
    if (!MayGoOnInNextBlock(cell_.row)) return EnterNextBlock();
    const std::string next_row = std::string(cell_.row) + '\0';
    Seek(CellKey::FirstOnRow(next_row));
  }

  void Offer(PlainRows& rows) override {
    const DataBlock& data = block();
    const size_t first = next_mark_ - 1;
    size_t mark = first;
    for (size_t next = 0; mark < data.mark_count(); mark = next) {
      next = data.RowMarkFrom(mark + 1);
      if (next == data.mark_count() && MayGoOnInNextBlock(data.RowAt(mark))) break;
      data.Prefetch(next);
      const auto read = [&data, offset = data.OffsetOf(mark), end = data.OffsetOf(next)](Cell& cell) mutable {
        if (offset == end) return false;
        offset = data.ReadCell(offset, cell);
        return true;
      };
      if (!rows.Take(data.RowAt(mark), *this, read)) break;
    }
    if (mark != first) mark < data.mark_count() ? MoveToMark(mark) : EnterNextBlock();
  }

  std::shared_ptr<const void> Owner() const override { return std::make_shared<Shared<Block>>(block_); }
  std::string_view OwnedBytes() const override { return block_->storage.view(); }

  void Resume() override {
    const std::string target = std::move(stalled_target_);
    if (stalled_ == Stalled::kSeek) {
      Seek(DecodeKey(target));
    } else if (stalled_ == Stalled::kSeekRowBefore) {
      SeekRowBefore(target);
    }
  }

 private:
  enum class Stalled : uint8_t { kNo, kSeek, kSeekRowBefore };

  const DataBlock& block() const { return static_cast<const DataBlock&>(*block_); }

  bool MayGoOnInNextBlock(std::string_view row) const { return end_ && end_.key().row == row; }

  bool BlockCovers(const CellKey& key) const {
    return block_ && (!end_ || CompareInFamily(key, end_.key()) < 0) && CompareInFamily(start_.key(), key) <= 0;
  }

  // False if the block that the index names has only cells before the key.
  bool SeekInOneBlock(const CellKey& key) {
    stalled_ = Stalled::kNo;
    if (!BlockCovers(key) &&
        !Descend([&](const IndexBlock& index) { return std::max<size_t>(index.CountNotAfter(key), 1); })) {
      StallIfFailed(Stalled::kSeek, EncodeKey(key));
      return true;
    }
    const size_t mark = block().MarkToReach(key);
    if (mark == block().mark_count()) return false;
    for (MoveToMark(mark); CompareInFamily(cell_, key) < 0; Step()) {
      if (next_offset_ == block().body.size()) return false;
    }
    Land(&cell_);
    return true;
  }

  // Goes down the index to a data block. `count` says how many entries of each level to pass; the last is followed.
  // False if it says none, or a block could not be read.
  template <typename Count>
  bool Descend(Count count) {
    block_ = {};
    end_ = {};
    failed_ = false;
    Shared<Block> index = reader_.root();
    for (uint32_t below = reader_.trailer().index_levels; below-- > 0;) {
      const size_t passed = count(AsIndex(index));
      if (passed == 0 || AsIndex(index).size() == 0) return false;
      if (passed < AsIndex(index).size()) end_ = {index, passed};

      const BlockType index_type = below == 1 ? BlockType::kLeafIndex : BlockType::kIntermediateIndex;
      StatusOr<Shared<Block>> child = reader_.Child(index, passed - 1, below == 0 ? BlockType::kData : index_type,
                                                    context_.blocking, context_.fill_cache || below > 0);
      if (!child.ok()) {
        context_.status = child.status();
        failed_ = true;
        return false;
      }
      start_ = {std::exchange(index, *std::move(child)), passed - 1};
    }
    block_ = std::move(index);
    return true;
  }

  void StallIfFailed(Stalled move, std::string target) {
    Land(nullptr);
    if (!failed_) return;
    stalled_ = move;
    stalled_target_ = std::move(target);
  }

  // A wrong index can lead to any number of blocks that have nothing to land on.
  void EnterNextBlock() {
    while (const IndexPosition next = end_) {
      if (SeekInOneBlock(next.key())) return;
    }
    Land(nullptr);
  }

  void MoveToMark(size_t mark) {
    next_mark_ = mark + 1;
    next_offset_ = block().ReadCell(block().OffsetOf(mark), cell_);
    Land(&cell_);
  }

  // To the next cell, which is in this block.
  void Step() {
    const bool starts_row = next_offset_ == block().OffsetOf(next_mark_) && block().StartsRow(next_mark_++);
    next_offset_ = block().ReadCell(next_offset_, cell_);
    Land(&cell_, !starts_row);
  }

  const HFileReader& reader_;
  ReadContext& context_;

  Shared<Block> block_;
  IndexPosition start_;  // The block's entry.
  IndexPosition end_;    // The next block's, unless this is the last.
  size_t next_mark_ = 0;
  uint32_t next_offset_ = 0;
  Cell cell_;

  bool failed_ = false;
  Stalled stalled_ = Stalled::kNo;
  std::string stalled_target_;
};

}  // namespace

std::unique_ptr<CellIterator> HFileReader::NewIterator(ReadContext& context) const {
  return std::make_unique<FileIterator>(*this, context);
}

}  // namespace kasatka
