#pragma once

#include "regionserver/region_finder.h"
#include "rpc/service.h"

namespace kasatka {

// The calls by which HBase's BulkLoadHFiles hands files to a region. All of one call's files are checked, and then
// appear at one stroke; a call that is refused changes nothing, and leaves them where they were.
void AddBulkLoadCalls(const RegionFinder& regions, Service& service);

}  // namespace kasatka
