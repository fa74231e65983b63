#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "model/cluster_view.h"
#include "net/connection.h"
#include "rpc/call_meter.h"
#include "rpc/call_queue.h"
#include "rpc/cell_compression.h"
#include "rpc/service.h"
#include "security/access_control.h"

namespace kasatka {

class Authenticator;

// The serving side of HBase's RPC. Set it up before the first connection; after that it is only read.
struct RpcServer {
  std::unique_ptr<Protocol> NewConversation(Connection& connection) const;

  // Carries out a call, or queues it, or fails it. One that may not block begins on this thread only if those before it
  // have not kept it waiting long.
  void Dispatch(const Service& service, std::string_view service_name, std::string_view method_name, Call call,
                Instant arrived, Instant now) const;

  const Clock& clock;
  CallMeter& meter;
  const Authenticator& authenticator;
  std::array<CallQueue*, 3> queues;  // By Lane.
  size_t max_request_bytes = 0;
  size_t max_growth_bytes = SIZE_MAX;  // See Call.
  CellCompressors compressors;
  ClusterViewSource cluster;
  std::map<std::string, Service, std::less<>> services;
  mutable AccessControl access{authenticator, clock};  // Whose grants change.
};

}  // namespace kasatka
