#include "regionserver/memory_budget.h"

#include <algorithm>

namespace kasatka {
namespace {

constexpr double kLowestMemStoreShare = 0.25;
constexpr double kHighestMemStoreShare = 0.7;
constexpr double kShiftPerSecond = 0.02;  // Slow enough that flushes keep up with a falling limit.

// The rest is for the program itself, for what grows between two looks, and for free pages not yet given back.
constexpr double kShareOfHeap = 0.9;

// However much else there is, neither gets less of the budget than this.
constexpr double kLeastShare = 0.05;

int64_t ShareOf(int64_t bytes, double share) { return static_cast<int64_t>(static_cast<double>(bytes) * share); }

}  // namespace

MemoryBudget::MemoryBudget(const Clock& clock, const Settings& settings, int64_t total_bytes, Heap* heap,
                           BlockCache& cache, const std::atomic<int64_t>& memstore_bytes)
    : clock_(clock),
      settings_(settings),
      total_bytes_(total_bytes),
      step_bytes_(total_bytes / 100),
      heap_(heap),
      cache_(cache),
      memstore_bytes_(memstore_bytes),
      memstore_share_(kHighestMemStoreShare),
      shifted_at_(clock.Now()) {
  Rebalance();
}

int64_t MemoryBudget::highest_memstore_limit() const {
  return ShareOf(total_bytes_, settings_.memstore_share.value_or(kHighestMemStoreShare));
}

// Towards whichever of the two has taken more since the last look.
void MemoryBudget::ShiftShare(int64_t written_bytes, int64_t missed_bytes) {
  const Instant now = clock_.Now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(shifted_at_, now)).count();
  const double shift = kShiftPerSecond * std::min(seconds, 1.0);
  memstore_share_ += missed_bytes > written_bytes ? -shift : shift;
  memstore_share_ = std::clamp(memstore_share_, kLowestMemStoreShare, kHighestMemStoreShare);
}

void MemoryBudget::Rebalance() {
  if (rebalancing_.exchange(true)) return;
  const MutexLock lock(mu_);
  const int64_t memstores = memstore_bytes();
  ShiftShare(std::max<int64_t>(memstores - memstore_bytes_seen_.exchange(memstores), 0), missed_bytes_.exchange(0));

  const int64_t other =
      heap_ == nullptr ? 0 : heap_->UsedBytes() - memstores - static_cast<int64_t>(cache_.used_bytes());
  const int64_t least = ShareOf(total_bytes_, kLeastShare);
  const int64_t room = ShareOf(total_bytes_, kShareOfHeap) - std::max<int64_t>(other, 0);
  const double share = settings_.memstore_share.value_or(
      std::min(memstore_share_, kShareOfHeap - settings_.block_cache_share.value_or(0)));
  const int64_t limit =
      std::max({std::min(ShareOf(total_bytes_, share), room - least), settings_.memstore_share ? 0 : least, kMiB});
  const auto& old_flush_share = settings_.old_memstore_flush_share;
  memstore_limit_ = limit;
  flush_above_ = old_flush_share ? std::min(ShareOf(total_bytes_, *old_flush_share), limit)
                                 : ShareOf(limit, settings_.memstore_flush_share);
  cache_.SetCapacity(
      std::min(std::max(room - memstores, least), ShareOf(total_bytes_, settings_.block_cache_share.value_or(1))));
  if (heap_ != nullptr) heap_->TrimIfAbove(total_bytes_);
  rebalancing_ = false;
}

}  // namespace kasatka
