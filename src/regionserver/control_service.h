#pragma once

#include <string_view>

#include "base/clock.h"
#include "model/region_control.h"
#include "rpc/service.h"

namespace kasatka {

inline constexpr std::string_view kRegionControlService = "RegionControlService";

// RegionControl over RPC, for a master's RemoteServer. The server and the clock must outlive it.
Service MakeRegionControlService(RegionControl& server, const Clock& clock);

}  // namespace kasatka
