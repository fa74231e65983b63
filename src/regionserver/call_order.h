#pragma once

#include <absl/container/flat_hash_map.h>

#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/mutex.h"
#include "base/status.h"
#include "model/region_info.h"

namespace kasatka {

// Keeps a call that was held up, or that comes from a master which has been replaced, from undoing a later one.
// Safe for any number of threads.
class CallOrder {
 public:
  struct Ticket {
    uint64_t master_epoch = 0;
    uint64_t sequence = 0;

    std::strong_ordering operator<=>(const Ticket&) const = default;
  };

  // Runs `call` once no other is at work on any of the regions; unless a later one has been.
  Status Run(Ticket ticket, std::span<const RegionInfo> regions, const std::function<Status()>& call);

 private:
  struct Last {
    Ticket ticket;
    bool running = false;
  };

  Mutex mu_;
  CondVar ended_;
  uint64_t master_epoch_ GUARDED_BY(mu_) = 0;
  absl::flat_hash_map<std::string, Last> last_ GUARDED_BY(mu_);  // By encoded name.
};

}  // namespace kasatka
