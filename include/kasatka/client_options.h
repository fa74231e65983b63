#pragma once

#include <functional>
#include <vector>

#include "base/clock.h"
#include "base/config.h"
#include "base/settings.h"
#include "base/status.h"
#include "model/server_name.h"

namespace kasatka::client {

struct ClientOptions {
  // Takes the values of HBase's keys for clients. The bootstrap servers are those of hbase.masters, or else the hosts
  // of hbase.zookeeper.quorum on the master's port; and then ZooKeeper itself is the last resort.
  Status Apply(const Config& config, const Settings& settings);

  std::vector<ServerName> bootstrap_servers;  // Asked in turn where the master and hbase:meta are.
  std::string zookeeper_servers;              // "host:port,...". If none of those answers, these name the master.
  std::string znode_parent = "/hbase";

  Milliseconds connect_timeout{10'000};
  Milliseconds silence_timeout{};             // If set, for the server's machine to acknowledge a packet.
  Milliseconds rpc_timeout{60'000};           // For one attempt,
  Milliseconds operation_timeout{1'200'000};  // and for all of them.
  int64_t max_retries = 15;
  Milliseconds first_pause{50};  // Doubles with each retry.

  // Polled by a thread that waits. True fails its call, which may still take effect.
  std::function<bool()> cancelled = [] { return false; };
  Clock* clock = &SystemClock();
};

}  // namespace kasatka::client
