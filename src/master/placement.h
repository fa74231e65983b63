#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/region_info.h"
#include "model/schema.h"
#include "model/server_name.h"

namespace kasatka {

// What the catalog says of where a region's writes are. It names a server before that is asked to open the region,
// and until the region is known to be closed or the server is fenced. So no two servers ever have one region.
struct StoredPlacement {
  std::optional<ServerName> server;
  std::vector<ServerName> logs;  // Dead servers whose logs may have edits that its files lack.
  std::string home;              // The address of the server to which it returns.
};

// By encoded name.
using StoredPlacements = std::map<std::string, StoredPlacement, std::less<>>;

struct Placement : StoredPlacement {
  enum class Goal : uint8_t {
    kUndecided,  // Since this master started.
    kOpen,
    kClosed,  // With all its writes in its files.
    kGone,    // Closed, and its writes do not matter.
  };

  bool AwaitsOpening() const { return goal == Goal::kOpen && !is_open; }

  RegionInfo region;
  std::shared_ptr<const TableSchema> schema;
  Goal goal = Goal::kUndecided;
  bool is_open = false;  // As far as this master has seen.
  bool busy = false;     // Some thread is taking its next step.
  Status trouble;        // Why the last step failed.

  bool moving = false;
  std::optional<ServerName> destination;  // Unless any server will do.
  std::vector<std::string> hosts;         // Those that had most of its files when the balancer last asked.

  // What clients are told. It is also where they learn of any damage that keeps the region shut.
  std::optional<ServerName> last_server;
  int64_t opened_millis = 0;
};

}  // namespace kasatka
