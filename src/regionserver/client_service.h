#pragma once

#include "regionserver/region_finder.h"
#include "rpc/service.h"

namespace kasatka {

// HBase's ClientService: reads and writes. The server must outlive it.
Service MakeClientService(const RegionFinder& regions);

}  // namespace kasatka
