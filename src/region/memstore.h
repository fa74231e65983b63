#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "model/cell_iterator.h"
#include "model/row_order.h"
#include "region/arena.h"
#include "region/row_index.h"
#include "region/row_tree.h"

namespace kasatka {

// One family's recent writes: a tree of rows, each with a list of its cells. So a row's key is compared once
// per mutation, not once per cell. One thread at a time adds, while any number read with no lock.
// A shared_ptr must own it.
class MemStore : public std::enable_shared_from_this<MemStore> {
 public:
  explicit MemStore(RowOrder order = {}) : rows_(order) {}

  // Copies the cell. Of equal keys, the one added last comes first.
  void Add(const Cell& cell, uint64_t sequence_id);

  // It must not outlive this. It never stalls.
  std::unique_ptr<CellIterator> NewIterator() const;
  // The same, for seeking only within one row. Null if the row is not here.
  std::unique_ptr<CellIterator> NewIteratorOfRow(std::string_view row) const;

  bool empty() const { return rows_.empty(); }
  size_t bytes() const { return index_arena_.bytes() + arena_.bytes(); }

  // Markers of whole families, and the rest.
  uint64_t delete_family_count() const { return delete_family_count_.load(std::memory_order_relaxed); }
  uint64_t delete_column_count() const { return delete_column_count_.load(std::memory_order_relaxed); }

  // Only once nothing more is added.
  bool has_tags() const { return has_tags_; }
  uint64_t cell_count() const { return cell_count_; }

  // The oldest file of the log that holds any of these cells.
  std::atomic<uint64_t> first_log_segment = UINT64_MAX;

 private:
  struct CellNode;
  struct Row;
  class Iterator;

  void AddRow(const Cell& cell, uint64_t sequence_id, uint32_t hash);
  void AddToRow(Row& row, const Cell& cell, uint64_t sequence_id);
  int RandomHeight();

  Arena arena_;
  Arena index_arena_;  // Apart from the cells, so that a search touches fewer pages.
  RowTree rows_;
  RowIndex<Row> index_;
  Row* last_row_ = nullptr;
  CellNode* last_cell_ = nullptr;  // The last that was added, if it is in that row.
  uint64_t random_ = 0;
  uint64_t cell_count_ = 0;
  bool has_tags_ = false;
  std::atomic<uint64_t> delete_family_count_ = 0;
  std::atomic<uint64_t> delete_column_count_ = 0;
};

}  // namespace kasatka
