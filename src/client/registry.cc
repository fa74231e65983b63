#include "client/registry.h"

#include "proto/cluster.pb.h"

namespace kasatka::client {

Status Registry::Ask(std::string_view method, Message& response, Instant deadline) {
  if (servers_.empty()) return Error(Code::kInvalidArgument, "no bootstrap server is given");
  const pb::EmptyMsg request;
  Call call{kRegistryService, method, request, response};
  std::string failures;
  for (const ServerName& server : servers_) {
    const Status status = transport_.Send(server, call, deadline);
    if (status.ok()) return {};
    failures += fmt::format("{}{}", failures.empty() ? "" : "; ", status.message());
  }
  return Error(Code::kUnavailable, "cannot reach a server ({})", failures);
}

Status Registry::Probe(Instant deadline) {
  pb::GetClusterIdResponse response;
  return Ask("GetClusterId", response, deadline);
}

StatusOr<ServerName> Registry::FindMeta(Instant deadline) {
  pb::GetMetaRegionLocationsResponse response;
  RETURN_IF_ERROR(Ask("GetMetaRegionLocations", response, deadline));
  for (const pb::RegionLocation& location : response.meta_locations()) {
    if (location.region_info().replica_id() == 0 && location.has_server_name()) {
      return FromProto(location.server_name());
    }
  }
  return Error(Code::kUnavailable, "hbase:meta is not on any server");
}

StatusOr<ServerName> Registry::FindMaster(Instant deadline) {
  if (MutexLock lock(mutex_); master_) return *master_;
  pb::GetActiveMasterResponse response;
  RETURN_IF_ERROR(Ask("GetActiveMaster", response, deadline));
  if (!response.has_server_name()) return Error(Code::kUnavailable, "no master is active");
  MutexLock lock(mutex_);
  return master_.emplace(FromProto(response.server_name()));
}

void Registry::ForgetMaster() {
  MutexLock lock(mutex_);
  master_.reset();
}

}  // namespace kasatka::client
