#pragma once

#include "regionserver/region_finder.h"
#include "rpc/call.h"

namespace kasatka {

// Runs a batch's actions in order, each with its own outcome, and replies once when all their writes are safe.
Status HandleMulti(const RegionFinder& regions, Call& call);

}  // namespace kasatka
