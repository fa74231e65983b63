#include "region/split_point.h"

namespace kasatka {

StatusOr<std::string> ChooseSplitRow(const RegionView& view) {
  StoreView all;
  for (const StoreView& store : view.stores) all.files.insert(all.files.end(), store.files.begin(), store.files.end());
  const uint64_t total = all.FileBytes();
  std::string best;
  uint64_t best_smaller_side = 0;
  for (const auto& candidate : all.files) {
    ASSIGN_OR_RETURN(const std::optional<std::string> row, candidate->MiddleRow());
    if (!row) continue;
    uint64_t before = 0;
    for (const auto& file : all.files) {
      ASSIGN_OR_RETURN(const uint64_t bytes, file->BytesBefore(*row));
      before += bytes;
    }
    if (const uint64_t smaller_side = std::min(before, total - before); smaller_side >= best_smaller_side) {
      best = *row;
      best_smaller_side = smaller_side;
    }
  }
  return best;
}

}  // namespace kasatka
