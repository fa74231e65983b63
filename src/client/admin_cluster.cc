#include <algorithm>

#include "client/admin_calls.h"
#include "kasatka/admin.h"
#include "proto/admin.pb.h"

namespace kasatka::client {
namespace {

// The shape of any list of servers.
using ServerList = pb::ClearDeadServersRequest;

std::vector<ServerName> SortedServers(const google::protobuf::RepeatedPtrField<pb::ServerName>& names) {
  std::vector<ServerName> servers;
  for (const pb::ServerName& name : names) servers.push_back(FromProto(name));
  std::ranges::sort(servers);
  return servers;
}

std::vector<std::string> NamesOf(const google::protobuf::RepeatedPtrField<pb::Coprocessor>& coprocessors) {
  std::vector<std::string> names;
  for (const pb::Coprocessor& coprocessor : coprocessors) names.push_back(coprocessor.name());
  return names;
}

ServerMetrics ToServerMetrics(const pb::LiveServerInfo& info) {
  const pb::ServerLoad& load = info.server_load();
  ServerMetrics server{
      .name = FromProto(info.server()),
      .requests_per_second = load.number_of_requests(),
      .used_heap_mb = load.used_heap_mb(),
      .max_heap_mb = load.max_heap_mb(),
      .coprocessors = NamesOf(load.coprocessors()),
      .web_port = static_cast<uint16_t>(load.info_server_port() <= UINT16_MAX ? load.info_server_port() : 0)};
  for (const pb::RegionLoad& region : load.region_loads()) server.regions.push_back(ToMetrics(region, server.name));
  std::ranges::sort(server.regions, {}, &RegionMetrics::name);
  return server;
}

struct SwitchCalls {
  std::string_view turn;
  std::string_view ask;
};

// Splits and merges have calls of another shape.
std::optional<SwitchCalls> CallsOf(Switch which) {
  switch (which) {
    case Switch::kBalancer:
      return {{"SetBalancerRunning", "IsBalancerEnabled"}};
    case Switch::kCleaner:
      return {{"SetCleanerChoreRunning", "IsCleanerChoreEnabled"}};
    case Switch::kCatalogJanitor:
      return {{"EnableCatalogJanitor", "IsCatalogJanitorEnabled"}};
    case Switch::kSnapshotCleanup:
      return {{"SwitchSnapshotCleanup", "IsSnapshotCleanupEnabled"}};
    case Switch::kNormalizer:
      return {{"SetNormalizerRunning", "IsNormalizerEnabled"}};
    default:
      return std::nullopt;
  }
}

pb::MasterSwitchType TypeOf(Switch which) { return which == Switch::kSplit ? pb::SPLIT : pb::MERGE; }

}  // namespace

StatusOr<ClusterStatus> Admin::GetClusterStatus() const {
  pb::GetClusterStatusResponse response;
  RETURN_IF_ERROR(cluster_->CallMaster("GetClusterStatus", pb::GetClusterStatusRequest(), response));
  const pb::ClusterStatus& from = response.cluster_status();
  ClusterStatus status{
      .hbase_version = from.hbase_version().version(),
      .cluster_id = from.cluster_id().cluster_id(),
      .master = FromProto(from.master()),
      .backup_masters = SortedServers(from.backup_masters()),
      .master_coprocessors = NamesOf(from.master_coprocessors()),
      .dead_servers = SortedServers(from.dead_servers()),
  };
  for (const pb::LiveServerInfo& server : from.live_servers()) status.live_servers.push_back(ToServerMetrics(server));
  std::ranges::sort(status.live_servers, {}, &ServerMetrics::name);
  for (const pb::RegionInTransition& transition : from.regions_in_transition()) {
    const pb::RegionState& state = transition.region_state();
    ASSIGN_OR_RETURN(RegionInfo region, FromProto(state.region_info()));
    status.transitions.push_back(
        {std::move(region), pb::RegionState::State_Name(state.state()), static_cast<int64_t>(state.stamp())});
  }
  for (const pb::TableRegionStatesCount& entry : from.table_region_states_count()) {
    ASSIGN_OR_RETURN(const TableName table, FromProto(entry.table_name()));
    const pb::RegionStatesCount& count = entry.region_states_count();
    const uint32_t total = std::max(count.total_regions(), count.closed_regions());  // A disabled table has no total.
    status.tables[table] = {total, count.open_regions(), count.closed_regions(), count.regions_in_transition()};
  }
  return status;
}

StatusOr<bool> Admin::IsInMaintenanceMode() const { return AskMaster(*cluster_, "IsMasterInMaintenanceMode"); }

StatusOr<bool> Admin::IsOn(Switch which) const {
  if (const std::optional<SwitchCalls> calls = CallsOf(which)) return AskMaster(*cluster_, calls->ask);
  pb::IsSplitOrMergeEnabledRequest request;
  request.set_switch_type(TypeOf(which));
  return AskMaster(*cluster_, "IsSplitOrMergeEnabled", request);
}

StatusOr<bool> Admin::Turn(Switch which, bool on) const {
  if (const std::optional<SwitchCalls> calls = CallsOf(which)) {
    pb::SetBalancerRunningRequest request;
    request.set_on(on);
    return AskMaster(*cluster_, calls->turn, request);
  }
  pb::SetSplitOrMergeEnabledRequest request;
  request.set_enabled(on);
  request.add_switch_types(TypeOf(which));
  return AskMaster(*cluster_, "SetSplitOrMergeEnabled", request);  // A list of one answer reads as that answer.
}

StatusOr<bool> Admin::TurnCompactions(const ServerName& server, bool on) const {
  pb::CompactionSwitchRequest request;
  request.set_enabled(on);
  pb::CompactionSwitchResponse response;
  RETURN_IF_ERROR(CallServer(*cluster_, server, "CompactionSwitch", request, response));
  return response.prev_state();
}

StatusOr<BalanceOutcome> Admin::Balance(BalanceOptions options) const {
  pb::BalanceRequest request;
  request.set_ignore_rit(options.despite_transitions == Force::kYes);
  request.set_dry_run(options.dry_run);
  pb::BalanceResponse response;
  RETURN_IF_ERROR(cluster_->CallMaster("Balance", request, response));
  return BalanceOutcome{response.balancer_ran(), response.moves_calculated(), response.moves_executed()};
}

StatusOr<bool> Admin::RunCleaner() const { return AskMaster(*cluster_, "RunCleanerChore"); }

StatusOr<int64_t> Admin::RunCatalogJanitor() const {
  pb::RunCatalogScanResponse response;
  RETURN_IF_ERROR(cluster_->CallMaster("RunCatalogScan", pb::EmptyMsg(), response));
  return response.scan_result();
}

Status Admin::RollLog(const ServerName& server) const {
  return TellServer(*cluster_, server, "RollWALWriter", pb::EmptyMsg());
}

Status Admin::ClearCompactionQueues(const ServerName& server, std::span<const std::string> queues) const {
  pb::ClearCompactionQueuesRequest request;
  for (const std::string& queue : queues) {
    if (queue != "long" && queue != "short") {
      return Error(Code::kInvalidArgument, "there is no queue '{}'; use 'long' or 'short'", Printable(queue));
    }
    request.add_queue_name(queue);
  }
  return queues.empty() ? Status() : TellServer(*cluster_, server, "ClearCompactionQueues", request);
}

Status Admin::Decommission(std::span<const ServerName> servers, Offload offload) const {
  pb::DecommissionRegionServersRequest request;
  for (const ServerName& server : servers) ToProto(server, request.add_server_name());
  request.set_offload(offload == Offload::kYes);
  return TellMaster(*cluster_, "DecommissionRegionServers", request);
}

Status Admin::Recommission(const ServerName& server, std::span<const RegionInfo> regions) const {
  pb::RecommissionRegionServerRequest request;
  ToProto(server, request.mutable_server_name());
  for (const RegionInfo& region : regions) ToEncodedName(region, request.add_region());
  return TellMaster(*cluster_, "RecommissionRegionServer", request);
}

StatusOr<std::vector<ServerName>> Admin::ListDecommissioned() const {
  ServerList response;
  RETURN_IF_ERROR(cluster_->CallMaster("ListDecommissionedRegionServers", pb::EmptyMsg(), response));
  return SortedServers(response.server_name());
}

StatusOr<std::vector<ServerName>> Admin::ClearDeadServers(std::span<const ServerName> servers) const {
  ServerList request;
  for (const ServerName& server : servers) ToProto(server, request.add_server_name());
  ServerList response;
  RETURN_IF_ERROR(cluster_->CallMaster("ClearDeadServers", request, response));
  return SortedServers(response.server_name());
}

}  // namespace kasatka::client
