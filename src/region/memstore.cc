#include "region/memstore.h"

#include <bit>

#include "model/plain_rows.h"
#include "region/skip_list.h"

namespace kasatka {
namespace {

// Most rows have few cells. Up to here they are a plain list, whose head costs one pointer.
constexpr uint32_t kMaxCellsInPlainList = 16;
constexpr int kRowsLoadedAhead = 8;

// Rows lie in the order in which they came, so in a scan each would be a cache miss that waits for the one before.
void Load(const RowTree::Node* row) {
  for (size_t at = 0; row != nullptr && at < 256; at += 64) __builtin_prefetch(reinterpret_cast<const char*>(row) + at);
}

}  // namespace

// Followed by the KeyValue and the tags.
struct MemStore::CellNode : Link {
  static size_t PayloadBytes(const Cell& cell) { return KeyValueLength(cell) + cell.tags.size(); }
  static bool IsBefore(const Link* node, const CellKey& key) {
    return CompareInRow(static_cast<const CellNode*>(node)->key(), key) < 0;
  }

  const char* key_value() const { return reinterpret_cast<const char*>(this + 1); }
  CellKey key() const { return DecodeKey({key_value() + kKeyValueHeaderLength, LoadBigEndian<uint32_t>(key_value())}); }

  void Write(const Cell& cell, uint64_t id) {
    sequence_id = id;
    tags_length = cell.tags.size();
    StoreBytes(EncodeKeyValue(cell, reinterpret_cast<char*>(this + 1)), cell.tags);
  }

  void Read(Cell& cell) const {
    DecodeKeyValue(key_value(), cell);
    cell.tags = {cell.value.end(), tags_length};
    cell.sequence_id = sequence_id;
  }

  // The last of this column when this one was added. Past it, a read skips any number of old versions.
  const CellNode* oldest_version = this;
  uint64_t sequence_id : 48;
  uint64_t tags_length : 16;
};

// Followed by the first cell that it was given, which holds its key.
struct MemStore::Row : RowTree::Node {
  Link* head() const { return cells.load(std::memory_order_acquire); }

  // Before the first cell that is not before `target`.
  ListPosition Find(const CellKey& target) const {
    Link* start = head();
    return {start, start == &plain_head ? 1 : kMaxListHeight,
            [&](const Link* node) { return CellNode::IsBefore(node, target); }};
  }

  uint16_t plain_cells = 0;
  uint32_t hash = 0;
  // A reader that still holds the plain head misses only cells that are past its read point.
  std::atomic<Link*> cells = &plain_head;
  Link plain_head;
};

class MemStore::Iterator final : public CellIterator {
 public:
  explicit Iterator(const MemStore& store, const Row* only_row = nullptr) : store_(store), only_row_(only_row) {}

  void Seek(const CellKey& key) override {
    row_ = only_row_;
    if (row_ == nullptr) {
      const RowTree::Place place = store_.rows_.Find(key.row);
      ahead_ = place.ahead;
      rows_behind_ = kRowsLoadedAhead;
      if (place.after == nullptr || !SameBytes(place.after->key(), key.row)) return EnterRow(place.after);
      row_ = static_cast<const Row*>(place.after);
    }
    const Link* first = row_->head()->Next();
    MoveInRow(CellNode::IsBefore(first, key) ? row_->Find(key).after() : first, false);
  }

  void SkipTo(const CellKey& key) override {
    if (!SameBytes(row_->key(), key.row)) return Seek(key);
    const Link* node = CellNode::IsBefore(node_->oldest_version, key) ? node_->oldest_version->Next() : node_->Next();
    MoveInRow(node != nullptr && CellNode::IsBefore(node, key) ? row_->Find(key).after() : node, false);
  }

  void SeekRowBefore(std::string_view row) override {
    ahead_ = {};
    if (row.empty()) return EnterRow(store_.rows_.Last());
    const RowTree::Place place = store_.rows_.Find(row);
    for (int rows = 2; rows <= kRowsLoadedAhead; ++rows) Load(place.ahead.Earlier(rows));
    EnterRow(place.before);
  }

  void Next() override { MoveInRow(node_->Next(), true); }
  void NextRow() override { EnterRow(RowAfter(*row_)); }

  void Offer(PlainRows& rows) override {
    const Row* row = row_;
    for (; row != nullptr; row = RowAfter(*row)) {
      const auto read = [node = row->head()->Next()](Cell& cell) mutable {
        if (node == nullptr) return false;
        static_cast<const CellNode*>(std::exchange(node, node->Next()))->Read(cell);
        return true;
      };
      if (!rows.Take(row->key(), *this, read)) break;
    }
    if (row != row_) EnterRow(row);
  }

  std::shared_ptr<const void> Owner() const override { return store_.shared_from_this(); }

 private:
  const Row* RowAfter(const Row& row) {
    if (only_row_ != nullptr) return nullptr;
    for (int i = std::exchange(rows_behind_, 0); i >= 0; --i) Load(ahead_.Next());
    return static_cast<const Row*>(row.Next());
  }

  void EnterRow(const RowTree::Node* row) {
    row_ = static_cast<const Row*>(row);
    row_ == nullptr ? Land(nullptr) : Show(row_->head()->Next(), false);
  }

  void MoveInRow(const Link* node, bool stepped) { node == nullptr ? NextRow() : Show(node, stepped); }

  void Show(const Link* node, bool stepped) {
    node_ = static_cast<const CellNode*>(node);
    __builtin_prefetch(node_->Next());
    __builtin_prefetch(node_->oldest_version);
    node_->Read(cell_);
    Land(&cell_, stepped);
  }

  const MemStore& store_;
  const Row* const only_row_;
  const Row* row_ = nullptr;
  const CellNode* node_ = nullptr;
  Cell cell_;
  RowTree::Lookahead ahead_;
  int rows_behind_ = 0;
};

std::unique_ptr<CellIterator> MemStore::NewIterator() const { return std::make_unique<Iterator>(*this); }

std::unique_ptr<CellIterator> MemStore::NewIteratorOfRow(std::string_view row) const {
  const Row* found = index_.Find(row, RowIndex<Row>::HashOf(row));
  return found == nullptr ? nullptr : std::make_unique<Iterator>(*this, found);
}

void MemStore::Add(const Cell& cell, uint64_t sequence_id) {
  ++cell_count_;
  has_tags_ |= !cell.tags.empty();
  if (IsDelete(cell.type)) ++(IsOfFamily(cell.type) ? delete_family_count_ : delete_column_count_);
  if (last_row_ != nullptr && SameBytes(last_row_->key(), cell.row)) return AddToRow(*last_row_, cell, sequence_id);

  const uint32_t hash = RowIndex<Row>::HashOf(cell.row);
  last_row_ = index_.Find(cell.row, hash);
  last_cell_ = nullptr;
  last_row_ != nullptr ? AddToRow(*last_row_, cell, sequence_id) : AddRow(cell, sequence_id, hash);
}

// Whole before it is linked, so that no reader meets an empty row.
void MemStore::AddRow(const Cell& cell, uint64_t sequence_id, uint32_t hash) {
  last_row_ = new (arena_.Allocate(sizeof(Row) + sizeof(CellNode) + CellNode::PayloadBytes(cell))) Row;
  last_cell_ = new (last_row_ + 1) CellNode;
  last_cell_->Write(cell, sequence_id);
  last_row_->key_data = last_cell_->key().row.data();
  last_row_->key_length = static_cast<uint16_t>(cell.row.size());
  last_row_->hash = hash;
  last_row_->plain_cells = 1;
  last_row_->plain_head.SetNext(0, last_cell_);
  rows_.Insert(*last_row_, index_arena_);
  index_.Add(last_row_, index_arena_);
}

void MemStore::AddToRow(Row& row, const Cell& cell, uint64_t sequence_id) {
  if (row.head() == &row.plain_head && ++row.plain_cells > kMaxCellsInPlainList) {
    Link* tall_head = Link::Make<Link>(arena_, kMaxListHeight, 0);
    tall_head->SetNext(0, row.plain_head.Next());
    row.cells.store(tall_head, std::memory_order_release);
  }
  const int height = row.head() == &row.plain_head ? 1 : RandomHeight();
  auto* node = Link::Make<CellNode>(arena_, height, CellNode::PayloadBytes(cell));
  node->Write(cell, sequence_id);
  // A mutation's columns most often come in order.
  const bool follows_last = height == 1 && last_cell_ != nullptr && CellNode::IsBefore(last_cell_, cell) &&
                            (last_cell_->Next() == nullptr || !CellNode::IsBefore(last_cell_->Next(), cell));
  ListPosition position =
      follows_last ? ListPosition(last_cell_, 1, [](const Link*) { return false; }) : row.Find(cell);
  const auto* next = static_cast<const CellNode*>(position.after());
  if (next != nullptr && SameBytes(next->key().qualifier, cell.qualifier)) node->oldest_version = next->oldest_version;
  position.Insert(node, height);
  last_cell_ = node;
}

// Each level has a quarter of the nodes of the one below.
int MemStore::RandomHeight() {
  random_ = (random_ * 6364136223846793005U) + 1442695040888963407U;  // Knuth's MMIX generator.
  return std::min(1 + (std::countl_zero(random_) / 2), kMaxListHeight);
}

}  // namespace kasatka
