#pragma once

#include "regionserver/region_finder.h"
#include "regionserver/scanner_leases.h"
#include "rpc/call.h"

namespace kasatka {

// Opens, continues, renews or closes a scanner.
Status HandleScan(const RegionFinder& regions, ScannerLeases& leases, Call& call);

}  // namespace kasatka
