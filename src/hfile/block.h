#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/shared.h"

namespace kasatka {

// A block in memory. Once decoded it never changes, so any thread may read it.
struct Block {
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  virtual size_t MemoryBytes() const { return sizeof(*this) + storage.capacity(); }

  Buffer storage;
  std::string_view body;  // Within the storage.
  std::atomic<uint8_t> recent_uses = 0;
};

// Where a cached block hangs from the index entry that points to it, so that a hit needs no hash table and no lock.
struct BlockSlot {
  AtomicShared<Block> block;
  uint64_t evicted_at = 0;  // The cache's, under its mutex.
};

}  // namespace kasatka
