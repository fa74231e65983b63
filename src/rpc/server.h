#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "model/cluster_view.h"
#include "net/connection.h"
#include "rpc/call_queue.h"
#include "rpc/service.h"

namespace kasatka {

// The serving side of HBase's RPC. Set it up before the first connection; after that it is only read.
struct RpcServer {
  std::unique_ptr<Protocol> NewConversation(Connection& connection) const;

  const Clock& clock;
  std::array<CallQueue*, 3> queues;  // By Lane.
  size_t max_request_bytes = 0;
  size_t max_growth_bytes = SIZE_MAX;  // See Call.
  ClusterViewSource cluster;
  std::map<std::string, Service, std::less<>> services;
};

}  // namespace kasatka
