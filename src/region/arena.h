#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace kasatka {

// Memory that is freed all at once. It starts with nothing and grows by what it has, so a quiet region costs little.
// For one thread at a time, but for bytes().
class Arena {
 public:
  // Aligned for a pointer.
  char* Allocate(size_t size) {
    size = (size + alignof(void*) - 1) & ~(alignof(void*) - 1);
    if (size > room_) [[unlikely]] {
      const size_t chunk_size = std::clamp(bytes(), kMinChunkBytes, kMaxChunkBytes);
      if (size > chunk_size / 4) return AddChunk(size);
      next_ = AddChunk(chunk_size);
      room_ = chunk_size;
    }
    room_ -= size;
    return std::exchange(next_, next_ + size);
  }

  size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  static constexpr size_t kMinChunkBytes = 1024;
  static constexpr size_t kMaxChunkBytes = size_t{256} * 1024;

  char* AddChunk(size_t size) {
    bytes_.store(bytes() + size, std::memory_order_relaxed);
    return chunks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get();
  }

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* next_ = nullptr;
  size_t room_ = 0;
  std::atomic<size_t> bytes_ = 0;
};

}  // namespace kasatka
