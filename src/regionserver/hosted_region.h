#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>

#include "base/shared.h"
#include "model/region_control.h"
#include "region/region.h"

namespace kasatka {

// A region, and the background work that is queued or running for it.
struct HostedRegion : std::enable_shared_from_this<HostedRegion> {
  explicit HostedRegion(std::unique_ptr<Region> opened) : region(std::move(opened)) {}

  std::atomic<int>& compactions(Compaction kind) { return compaction_counts[static_cast<size_t>(kind)]; }
  RegionLoad Load() const;

  const std::unique_ptr<Region> region;
  std::atomic<bool> flush_queued = false;
  std::array<std::atomic<int>, 2> compaction_counts{};
};

// By encoded name. It is replaced whole, so that requests find their region with no lock.
using RegionMap = absl::flat_hash_map<std::string, std::shared_ptr<HostedRegion>>;

}  // namespace kasatka
