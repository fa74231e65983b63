#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>

#include "base/buffer.h"
#include "base/clock.h"
#include "model/cell_block.h"
#include "model/cell_iterator.h"
#include "model/loans.h"

namespace kasatka {

// Where one batch of a scan ends.
struct ScanLimits {
  size_t max_results = SIZE_MAX;
  size_t max_rows = SIZE_MAX;  // Reaching it ends the whole scan.
  size_t max_weight = SIZE_MAX;
  std::optional<Instant> deadline;
  bool partial_rows = false;  // Whether the weight and the deadline may end a batch within a row.
  Tags tags = Tags::kDrop;
  Loans* loans = nullptr;  // Of the batch's cells, if their taker can send large values from where they lie.
};

// A row, or a part of one.
struct ResultShape {
  uint32_t cell_count = 0;
  bool partial = false;  // More of the row may follow.
};

struct ScanBatch {
  enum class End : uint8_t { kFull, kOutOfTime, kRegionExhausted, kEnoughRows };

  // HBase limits a reply by what its cells take on Java's heap, and applications size their batches by that.
  static size_t WeightOf(const Cell& cell) { return (32 + KeyValueLength(cell) + 7) & ~size_t{7}; }

  void Add(const Cell& cell, Tags tags) {
    weight += WeightOf(cell);
    AppendCell(cell, tags, cells);
    ++cell_count;
  }

  // For a cell of `source`, in the block or MemStore where that stands.
  void Add(const Cell& cell, const CellIterator& source, const ScanLimits& limits) {
    if (!Loans::IsWorthIt(cell) || limits.loans == nullptr || !limits.loans->AppendCell(cell, source, cells))
        [[likely]] {
      return Add(cell, limits.tags);
    }
    weight += WeightOf(cell);
    ++cell_count;
  }

  // The result being gathered is what has been added since the last was closed.
  size_t open_cell_count() const { return cell_count - closed_cell_count; }
  std::string_view open_cells() const { return cells.view().substr(closed_bytes); }

  void CloseResult(bool partial) {
    results.push_back({static_cast<uint32_t>(open_cell_count()), partial});
    closed_cell_count = cell_count;
    closed_bytes = cells.size();
    closed_weight = weight;
  }

  void DropOpenResult() {
    cell_count = closed_cell_count;
    cells.Truncate(closed_bytes);
    weight = closed_weight;
  }

  Buffer cells;  // A cell block.
  absl::InlinedVector<ResultShape, 4> results;
  End end = End::kFull;
  size_t complete_rows = 0;
  size_t scanned_rows = 0;
  size_t filtered_rows = 0;

  size_t cell_count = 0;
  size_t closed_cell_count = 0;
  size_t closed_bytes = 0;
  size_t weight = 0;
  size_t closed_weight = 0;
};

}  // namespace kasatka
