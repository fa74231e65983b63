#pragma once

#include <absl/container/inlined_vector.h>

#include <atomic>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "region/condition.h"
#include "region/contents.h"
#include "region/edit.h"
#include "region/environment.h"
#include "region/stamper.h"

namespace kasatka {

// Mutations that take effect together or not at all.
struct AtomicWrite {
  std::span<const Mutation> mutations;
  std::span<const Condition> conditions;  // All must be met.
  uint64_t nonce = 0;                     // See NonceOf.
};

struct WriteResult {
  bool conditions_met = true;
  Buffer cells;  // What increments and appends return.
};

// Puts a region's writes in one order, and into the log and the MemStores. Safe for any number of threads.
class RegionWriter {
 public:
  // The highest of each that has been given.
  struct Progress {
    uint64_t sequence_id = 0;
    int64_t stamp = 0;
  };

  RegionWriter(RegionEnvironment& environment, RegionContents& contents, Progress progress);

  // On success the write has its place in the log, and becomes visible when the log has made it safe. So acknowledge
  // it, or any result, only from the callback of a later Log::Append. On failure nothing has changed.
  Status Write(const AtomicWrite& write, Blocking blocking, WriteResult& result);

  // Holds every write so far, safe or not. What is read from it is to be acknowledged like a write.
  Snapshot LatestSnapshot() const;

  // Takes an edit from a dead server's log, unless it is already here. Before any Write(). Logs may come in any order,
  // each after BeginReplay().
  Status Replay(const Edit& edit);
  void BeginReplay();

  // One for cells that come in a file. The read point passes it in its turn in the log.
  // No later write is stamped before now, which is when such cells were most likely stamped.
  StatusOr<Progress> SkipSequenceId();

  // Starts new MemStores for these families.
  Progress Freeze(std::span<const size_t> families);
  // Later writes fail with kNotServingRegion.
  void Refuse(bool refuse);

  // Of all the MemStores that are not yet flushed.
  int64_t memstore_bytes() const { return memstore_bytes_.load(std::memory_order_relaxed); }
  void AddMemStoreBytes(int64_t bytes);
  // The earliest file of the log that they need, or that a write now under way will.
  uint64_t FirstLogSegment() const;

 private:
  Status AwaitTurn(const AtomicWrite& write, Blocking blocking) REQUIRES(mu_);
  void Commit(const AtomicWrite& write, Buffer& record) REQUIRES(mu_);
  void AppendToLog(std::string_view record, LogSync sync) REQUIRES(mu_);
  void Insert(size_t family, const Cell& cell, uint64_t sequence_id) REQUIRES(mu_);

  RegionEnvironment& environment_;
  RegionContents& contents_;
  std::atomic<int64_t> memstore_bytes_ = 0;

  mutable Mutex mu_;  // Taken before the log's and the contents'. Never held across I/O.
  MemStores active_ GUARDED_BY(mu_);
  Stamper stamper_ GUARDED_BY(mu_);
  uint64_t sequence_id_ GUARDED_BY(mu_);
  uint64_t replayed_sequence_id_ GUARDED_BY(mu_) = 0;
  bool refusing_ GUARDED_BY(mu_) = false;
  // Rows that a write is reading, perhaps from disk, with the mutex let go. Other writes to them wait.
  std::set<std::string_view> claimed_rows_ GUARDED_BY(mu_);
  CondVar rows_released_;
};

}  // namespace kasatka
