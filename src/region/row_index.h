#pragma once

#include <absl/hash/hash.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/bytes.h"
#include "region/arena.h"

namespace kasatka {

// Finds a row by its key in about one cache miss. One thread at a time adds, while
// any number read with no lock; a reader misses only rows added since it began. `Row` has key() and a `hash`.
template <typename Row>
class RowIndex {
 public:
  static uint32_t HashOf(std::string_view key) { return static_cast<uint32_t>(absl::HashOf(key)); }

  Row* Find(std::string_view key, uint32_t hash) const {
    const Table* table = table_.load(std::memory_order_acquire);
    if (table == nullptr) return nullptr;
    for (size_t at = hash & table->mask;; at = (at + 1) & table->mask) {
      const uint64_t slot = table->slots[at].load(std::memory_order_acquire);
      if (slot == 0) return nullptr;
      if (slot >> kAddressBits == TagOf(hash) && SameBytes(RowIn(slot)->key(), key)) return RowIn(slot);
    }
  }

  void Add(Row* row, Arena& arena) {
    const Table* table = table_.load(std::memory_order_relaxed);
    if (table == nullptr || count_ > table->mask / 2) table = Grow(table, arena);
    Place(*table, row);
    ++count_;
  }

 private:
  static constexpr int kAddressBits = 48;
  static constexpr size_t kMinSlots = 16;

  // A slot is a row's address under the top of its hash, which saves visiting most other rows.
  struct Table {
    size_t mask;
    std::atomic<uint64_t>* slots;
  };

  static uint64_t TagOf(uint32_t hash) { return hash >> 16; }
  static Row* RowIn(uint64_t slot) { return reinterpret_cast<Row*>(slot & ((uint64_t{1} << kAddressBits) - 1)); }

  static void Place(const Table& table, Row* row) {
    size_t at = row->hash & table.mask;
    while (table.slots[at].load(std::memory_order_relaxed) != 0) at = (at + 1) & table.mask;
    table.slots[at].store(TagOf(row->hash) << kAddressBits | reinterpret_cast<uint64_t>(row),
                          std::memory_order_release);
  }

  // The old table stays in the arena, for readers that are still in it.
  const Table* Grow(const Table* old, Arena& arena) {
    const size_t size = old == nullptr ? kMinSlots : 4 * (old->mask + 1);
    auto* slots = reinterpret_cast<std::atomic<uint64_t>*>(arena.Allocate(size * sizeof(uint64_t)));
    std::uninitialized_value_construct_n(slots, size);
    const Table* table = new (arena.Allocate(sizeof(Table))) Table{size - 1, slots};
    for (size_t at = 0; old != nullptr && at <= old->mask; ++at) {
      if (const uint64_t slot = old->slots[at].load(std::memory_order_relaxed)) Place(*table, RowIn(slot));
    }
    table_.store(table, std::memory_order_release);
    return table;
  }

  std::atomic<const Table*> table_ = nullptr;
  size_t count_ = 0;
};

}  // namespace kasatka
