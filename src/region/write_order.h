#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "model/cell.h"

namespace kasatka {

// What NEW_VERSION_BEHAVIOR hides, which goes by the order of writes: a marker hides only puts written before it, and
// a version that newer ones have once pushed out stays hidden when they are deleted. It is shown one family's cells
// in HBase's order.
class WriteOrder {
 public:
  explicit WriteOrder(uint32_t max_versions) : max_versions_(max_versions) {}

  void BeginRow() { family_ = {{kNow, {}}}; }
  void BeginColumn();

  void NoteMarker(const Cell& marker);

  // Also counts the put among the column's versions.
  bool Hides(const Cell& put);

  // Whether every later put of this column is hidden.
  bool IsColumnFull() const {
    return column_.rbegin()->second.versions_before.rbegin()->second.size() >= max_versions_;
  }

 private:
  using SequenceId = uint64_t;
  static constexpr SequenceId kNow = UINT64_MAX;

  // The writes between one marker that hides all earlier timestamps and the next.
  struct Era {
    std::optional<int64_t> ends_deleting_up_to;
    std::set<std::pair<int64_t, SequenceId>> deleted_versions;
    // The column has the most versions just before a marker. These are the puts that it had at each such moment.
    std::map<SequenceId, std::set<SequenceId>> versions_before = {{kNow, {}}};
  };
  using Eras = std::map<SequenceId, Era>;  // By their ends.

  static void Note(const Cell& marker, Eras& eras);

  uint32_t max_versions_;
  Eras family_;
  Eras column_;
  std::optional<std::pair<int64_t, SequenceId>> last_put_;
};

}  // namespace kasatka
