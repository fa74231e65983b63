#pragma once

#include <string_view>

#include "proto/client.pb.h"
#include "regionserver/region_finder.h"
#include "rpc/call.h"

namespace kasatka {

// Runs a method of a coprocessor endpoint that is built in, on any table. Reply only once the server has written.
Status RunEndpoint(const RegionFinder& regions, std::string_view region, const pb::CoprocessorServiceCall& endpoint,
                   const Call& call, pb::NameBytesPair& response);

}  // namespace kasatka
