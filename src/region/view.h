#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/query.h"
#include "region/memstore.h"
#include "region/store_file.h"

namespace kasatka {

using StoreFiles = std::vector<std::shared_ptr<const StoreFile>>;       // Oldest first.
using MemStores = std::vector<std::shared_ptr<MemStore>>;               // Oldest first.
using Sources = absl::InlinedVector<std::unique_ptr<CellIterator>, 6>;  // Newest first.

// The cells that a read can be affected by.
struct CellRange {
  std::string_view first_row;
  std::string_view last_row;                // No bound if empty.
  std::span<const std::string> qualifiers;  // None means all.
  TimeRange times;
};

// One family of a region.
struct StoreView {
  // Iterators, not yet positioned, over whatever may hold cells in the range.
  Status OpenSources(const CellRange& range, ReadContext& context, Sources& sources) const;

  size_t MemStoreBytes() const;
  uint64_t FileBytes() const;

  MemStores memstores;  // The last takes the writes, and the others are being flushed.
  StoreFiles files;
  uint64_t flushed_sequence_id = 0;  // The family's edits up to here are in the files.
};

// Where a region's cells are at one moment. It never changes, and keeps them readable for as long as it is held.
struct RegionView {
  std::vector<StoreView> stores;  // In the order of the table's families.
  // A read at an earlier point may miss versions that a flush or compaction has dropped.
  uint64_t history_floor = 0;
  uint64_t bulk_loads = 0;  // Since the region opened.
};

}  // namespace kasatka
