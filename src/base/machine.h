#pragma once

#include <cstddef>
#include <cstdint>

namespace kasatka {

// The machine's memory, or the limit of this process's control group if that is less.
int64_t AvailableMemoryBytes();

// Those that this process may run on.
size_t AvailableCores();

// How many this process may have at once, sockets included.
int64_t MaxOpenFiles();

// The process's allocator.
class Heap {
 public:
  virtual ~Heap() = default;

  // The pages that hold anything.
  virtual int64_t UsedBytes() = 0;

  // Gives the system back the pages that are free, if the process has more than this resident.
  virtual void TrimIfAbove(int64_t resident_bytes) = 0;
};

}  // namespace kasatka
