#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>

#include "base/clock.h"
#include "model/mutation.h"
#include "model/table_options.h"

namespace kasatka {

// Gives a region's mutations timestamps that keep their order within a row: a put after a delete is visible, a delete
// hides every put before it, and quick puts are separate versions. For one thread at a time.
class Stamper {
 public:
  // How far a row's stamps may run ahead of the clock.
  static constexpr int64_t kMaxLeadMillis = 10;

  Stamper(const TableOptions& table, const Clock& clock);

  // No stamp from now on is at or below this.
  void StartAbove(int64_t stamp);
  int64_t highest() const { return highest_; }

  // Whether this write follows a delete that is as far ahead as a stamp may be.
  bool MustWait(const Mutation& mutation);
  int64_t Stamp(const Mutation& mutation);

 private:
  struct Last {
    int64_t stamp = 0;
    bool was_delete = false;
  };

  void Tick();
  void AdvanceTo(int64_t now);

  const TableOptions& table_;
  const Clock& clock_;
  const bool keeps_versions_;

  int64_t now_ = 0;  // Never steps back.
  Instant next_creep_;
  int64_t highest_ = 0;
  int64_t highest_delete_ = 0;
  // By the hash of a row, or of a column that keeps versions, while the clock has not passed the stamp.
  absl::flat_hash_map<uint64_t, Last> recent_;
};

}  // namespace kasatka
