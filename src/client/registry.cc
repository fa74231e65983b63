#include "client/registry.h"

#include "coordination/znodes.h"
#include "coordination/zookeeper.h"
#include "proto/cluster.pb.h"

namespace kasatka::client {
namespace {

std::optional<ServerName> MasterInZooKeeper(const ClientOptions& options) {
  if (options.zookeeper_servers.empty() || options.cancelled()) return std::nullopt;
  const auto session =
      ZooKeeper::Connect(options.zookeeper_servers, options.connect_timeout, [] {}, [](const Status&) {});
  if (!session.ok()) return std::nullopt;
  const auto data = (*session)->Read(Znodes{options.znode_parent}.Master());
  return data.ok() ? Znodes::ParseMaster(data->value_or("")) : std::nullopt;
}

}  // namespace

Status Registry::Ask(std::string_view method, Message& response, Instant deadline) {
  if (options_.bootstrap_servers.empty()) return Error(Code::kInvalidArgument, "no bootstrap server is given");
  const pb::EmptyMsg request;
  Call call{kRegistryService, method, request, response};
  std::string failures;
  for (const ServerName& server : options_.bootstrap_servers) {
    const Status status = transport_.Send(server, call, deadline);
    if (status.ok()) return {};
    failures += fmt::format("{}{}", failures.empty() ? "" : "; ", status.message());
  }
  if (const std::optional<ServerName> master = MasterInZooKeeper(options_))
    return transport_.Send(*master, call, deadline);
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
