#include "client/registry.h"

#include <algorithm>

#include "coordination/znodes.h"
#include "coordination/zookeeper.h"
#include "proto/cluster.pb.h"

namespace kasatka::client {
namespace {

// The answer is in memory, so a server that takes longer is stuck, however long the caller would wait for its own call.
constexpr Milliseconds kLongestWait{5000};

StatusOr<ServerName> MasterInZooKeeper(const ClientOptions& options) {
  ASSIGN_OR_RETURN(const auto session,
                   ZooKeeper::Connect(options.zookeeper_servers, kLongestWait, [] {}, [](const Status&) {}));
  ASSIGN_OR_RETURN(const std::optional<std::string> data, session->Read(Znodes{options.znode_parent}.Master()));
  if (std::optional<ServerName> master = Znodes::ParseMaster(data.value_or(""))) return *std::move(master);
  return Error(Code::kUnavailable, "ZooKeeper at {}{} knows of no active master", options.zookeeper_servers,
               options.znode_parent);
}

}  // namespace

Status Registry::Ask(std::string_view method, Message& response, Instant deadline) {
  if (options_.bootstrap_servers.empty()) return Error(Code::kInvalidArgument, "no bootstrap server is given");
  const pb::EmptyMsg request;
  Call call{kRegistryService, method, request, response};
  std::string failures;
  const auto answers = [&](const StatusOr<ServerName>& server) {
    const Instant limit = std::min(deadline, options_.clock->Now() + kLongestWait);
    const Status status = server.ok() ? transport_.Send(*server, call, limit) : server.status();
    failures += fmt::format("{}{}", failures.empty() ? "" : "; ", status.message());
    return status.ok();
  };
  if (std::ranges::any_of(options_.bootstrap_servers, answers)) return {};
  if (!options_.zookeeper_servers.empty() && !options_.cancelled() && answers(MasterInZooKeeper(options_))) return {};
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
