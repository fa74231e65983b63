#pragma once

#include <cstdint>
#include <string>

#include "base/clock.h"
#include "model/mutation.h"
#include "region/condition.h"
#include "region/contents.h"

namespace kasatka {

// What it takes to apply a mutation.
struct MutationNeeds {
  bool stamp = false;  // It leaves a timestamp to the server.
  bool read = false;   // What it writes depends on what the row holds.
};

// Refuses a mutation that the region cannot take.
StatusOr<MutationNeeds> CheckMutation(const RegionContents& contents, const Mutation& mutation);

// Turns the checked mutations of one atomic write into the cells to store. Each sees those before it. Where one needs
// a read, nothing else may write to its row meanwhile.
class EditBuilder {
 public:
  // Appends to `edit` the cells to store, and to `results` those that increments and appends return.
  EditBuilder(RegionContents& contents, const Clock& clock, Blocking blocking, Buffer& edit, Buffer& results)
      : contents_(contents), clock_(clock), blocking_(blocking), edit_(edit), shown_(edit.size()), results_(results) {}

  // Whether it is met. If so, no put that leaves its timestamp to the server is hidden by the cell that was checked.
  StatusOr<bool> Check(const Condition& condition);

  Status Add(const Mutation& mutation, int64_t stamp);

  // Only the results, of a mutation that was applied at this sequence id.
  Status Recall(const Mutation& mutation, uint64_t sequence_id);

 private:
  void AddPut(const Mutation& put, int64_t stamp);
  Status AddDelete(const Mutation& deletion, int64_t stamp);
  Status AddDeltas(const Mutation& mutation, int64_t stamp);
  void AddCell(Cell cell, int64_t stamp);

  // Good until the next call.
  Snapshot Latest();
  Status Read(const Snapshot& snapshot, Query query, Buffer& cells) const;

  RegionContents& contents_;
  const Clock& clock_;
  const Blocking blocking_;
  Buffer& edit_;
  size_t shown_;  // The edit's cells up to here are in the last MemStores of the next.
  Shared<const RegionView> view_with_edit_;
  Buffer& results_;
  int64_t checked_timestamp_ = 0;
};

}  // namespace kasatka
