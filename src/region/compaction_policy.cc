#include "region/compaction_policy.h"

#include <algorithm>

namespace kasatka {

FileRun ChooseMinorCompaction(std::span<const uint64_t> sizes, const Settings& settings) {
  const auto min_files = static_cast<size_t>(settings.compaction_min_files);
  const auto max_files = std::max(min_files, static_cast<size_t>(settings.compaction_max_files));
  // With this many files, reads suffer more than an uneven compaction costs.
  const bool crowded = sizes.size() > max_files;
  // Files this small are cheap to rewrite, however uneven.
  const auto small_bytes = static_cast<uint64_t>(settings.flush_bytes) / 8;

  FileRun best;
  uint64_t best_bytes = 0;
  FileRun cheapest;
  uint64_t cheapest_bytes = UINT64_MAX;
  for (size_t first = 0; first < sizes.size(); ++first) {
    uint64_t bytes = 0;
    uint64_t largest = 0;
    for (size_t count = 1; count <= std::min(max_files, sizes.size() - first); ++count) {
      bytes += sizes[first + count - 1];
      largest = std::max(largest, sizes[first + count - 1]);
      if (count < min_files) continue;
      if (bytes < cheapest_bytes) std::tie(cheapest, cheapest_bytes) = std::pair(FileRun{first, count}, bytes);
      const bool even = bytes <= small_bytes || static_cast<double>(largest) <=
                                                    settings.compaction_ratio * static_cast<double>(bytes - largest);
      if (even && (count > best.count || (count == best.count && bytes < best_bytes))) {
        std::tie(best, best_bytes) = std::pair(FileRun{first, count}, bytes);
      }
    }
  }
  return best.count == 0 && crowded ? cheapest : best;
}

}  // namespace kasatka
