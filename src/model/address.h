#pragma once

#include <cstdint>
#include <string_view>

#include "base/settings.h"
#include "base/status.h"
#include "model/server_name.h"

namespace kasatka {

// "host" or "host:port". An IPv6 address goes in brackets.
StatusOr<ServerName> ParseAddress(std::string_view text, int64_t default_port);

// Those of hbase.zookeeper.quorum, as "host:port,...".
StatusOr<std::string> ZooKeeperServers(const Settings& settings);

}  // namespace kasatka
