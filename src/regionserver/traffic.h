#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/mutex.h"
#include "base/random.h"
#include "model/region_info.h"
#include "model/table_options.h"

namespace kasatka {

// Finds the hot regions of a server from a sample of the rows that are read and written. It keeps nothing for a region
// that has had none of late. Safe for any number of threads.
class Traffic {
 public:
  static constexpr uint32_t kRowsPerSample = 64;

  struct Finding {
    enum class Kind : uint8_t {
      kSplittable,  // A split at the row would halve its traffic.
      kMovesOn,     // Its traffic keeps moving to new rows, so all of it would go to one of the halves.
      kOneRow,      // Most of its traffic is for the row, or for rows that must stay with it.
    };
    RegionInfo region;
    Kind kind = Kind::kSplittable;
    std::string row;
  };

  Traffic(const Clock& clock, Random& random, Milliseconds window) : clock_(clock), random_(random), window_(window) {}

  // If this sample ends a window, returns the regions that were hot in it and in the one before.
  std::vector<Finding> Sample(const RegionInfo& region, const TableOptions& table, std::string_view row);

 private:
  struct Samples {
    RegionInfo region;
    int64_t hot_per_second = 0;
    uint64_t count = 0;
    std::vector<std::string> rows;  // A fair choice of them, if there are many.
  };

  std::vector<Finding> EndWindow(double seconds) REQUIRES(mu_);

  const Clock& clock_;
  Random& random_;
  const Milliseconds window_;

  Mutex mu_;
  Instant window_start_ GUARDED_BY(mu_);
  std::map<std::string, Samples, std::less<>> samples_ GUARDED_BY(mu_);  // By encoded name, as is the next.
  std::map<std::string, std::string> last_medians_ GUARDED_BY(mu_);      // Of those that were hot.
};

}  // namespace kasatka
