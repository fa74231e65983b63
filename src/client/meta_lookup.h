#pragma once

#include "client/region_cache.h"
#include "client/transport.h"

namespace kasatka::client {

// One attempt to read from hbase:meta which region holds a position. kNotServingRegion means that none does just now.
StatusOr<LocationPtr> LookUpRegion(Transport& transport, const ServerName& meta_server, const TableName& table,
                                   Position position, Instant deadline);

}  // namespace kasatka::client
