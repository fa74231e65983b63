#pragma once

#include <atomic>
#include <cstdint>

#include "base/clock.h"
#include "base/machine.h"
#include "base/mutex.h"
#include "base/settings.h"
#include "hfile/block_cache.h"

namespace kasatka {

// Keeps a server within one amount of memory. MemStores may grow to a limit, and the block cache gets whatever they and
// all else leave: indexes, requests, scanners and the allocator's waste are measured, not reckoned. The limit falls
// while reads miss the cache, and rises while they do not. Safe for any number of threads.
class MemoryBudget {
 public:
  // With no heap, only MemStores and the cache count.
  MemoryBudget(const Clock& clock, const Settings& settings, int64_t total_bytes, Heap* heap, BlockCache& cache,
               const std::atomic<int64_t>& memstore_bytes);

  int64_t memstore_bytes() const { return memstore_bytes_.load(std::memory_order_relaxed); }
  int64_t memstore_limit() const { return memstore_limit_.load(std::memory_order_relaxed); }
  int64_t flush_above() const { return flush_above_.load(std::memory_order_relaxed); }
  int64_t highest_memstore_limit() const;

  // After either may have grown. These cost next to nothing until it has grown by a hundredth of the budget.
  void NoteWrite() {
    if (std::abs(memstore_bytes() - memstore_bytes_seen_.load(std::memory_order_relaxed)) >= step_bytes_) Rebalance();
  }
  void NoteCacheMiss(size_t bytes) {
    if ((missed_bytes_ += static_cast<int64_t>(bytes)) >= step_bytes_) Rebalance();
  }

 private:
  void Rebalance();
  void ShiftShare(int64_t written_bytes, int64_t missed_bytes) REQUIRES(mu_);

  const Clock& clock_;
  const Settings& settings_;
  const int64_t total_bytes_;
  const int64_t step_bytes_;
  Heap* const heap_;
  BlockCache& cache_;
  const std::atomic<int64_t>& memstore_bytes_;

  std::atomic<int64_t> memstore_limit_ = 0;
  std::atomic<int64_t> flush_above_ = 0;
  std::atomic<int64_t> memstore_bytes_seen_ = 0;
  std::atomic<int64_t> missed_bytes_ = 0;

  std::atomic<bool> rebalancing_ = false;  // So that no request waits for another's turn at it.
  Mutex mu_;
  double memstore_share_ GUARDED_BY(mu_);
  Instant shifted_at_ GUARDED_BY(mu_);
};

}  // namespace kasatka
