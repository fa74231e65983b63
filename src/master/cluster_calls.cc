#include "base/version.h"
#include "master/calls.h"

namespace kasatka {
namespace {

void DescribeServer(Master& master, pb::LiveServerInfo& live) {
  ToProto(master.server().name(), live.mutable_server());
  pb::ServerLoad& load = *live.mutable_server_load();
  load.set_report_end_time(master.runtime().clock.WallMillis());
  ToProto(RegionLoad{.region = RegionInfo::Meta()}, load.add_region_loads());
  for (const RegionLoad& region : master.server().Loads()) {
    ToProto(region, load.add_region_loads());
    load.set_total_number_of_requests(load.total_number_of_requests() + region.reads + region.writes);
  }
}

void CountRegions(const TableEntry& table, pb::TableRegionStatesCount& out) {
  uint32_t open = 0;
  uint32_t closed = 0;
  uint32_t total = 0;
  for (const RegionEntry& region : table.regions) {
    if (region.state == RegionEntry::State::kRetired) continue;
    ++total;
    open += region.is_open ? 1 : 0;
    closed += !region.is_open && (region.unassigned || table.visible_state() == TableState::kDisabled) ? 1 : 0;
  }
  ToProto(table.schema.name, out.mutable_table_name());
  pb::RegionStatesCount& count = *out.mutable_region_states_count();
  count.set_open_regions(open);
  count.set_closed_regions(closed);
  count.set_split_regions(0);
  count.set_regions_in_transition(total - open - closed);
  count.set_total_regions(total);
}

void DescribeCluster(Master& master, const pb::GetClusterStatusRequest& request, pb::ClusterStatus& status) {
  const auto wants = [&](pb::Option part) {
    return request.options().empty() || std::ranges::count(request.options(), part) > 0;
  };
  const std::shared_ptr<const CatalogState> state = master.catalog().State();
  if (wants(pb::HBASE_VERSION)) status.mutable_hbase_version()->set_version(std::string(kHBaseVersion));
  if (wants(pb::CLUSTER_ID)) status.mutable_cluster_id()->set_cluster_id(state->cluster_id);
  if (wants(pb::MASTER)) ToProto(master.name(), status.mutable_master());
  if (wants(pb::BALANCER_ON)) status.set_balancer_on(state->IsOn(Switch::kBalancer));
  if (wants(pb::SERVERS_NAME)) ToProto(master.server().name(), status.add_servers_name());
  if (wants(pb::LIVE_SERVERS)) DescribeServer(master, *status.add_live_servers());
  if (wants(pb::TABLE_TO_REGIONS_COUNT)) {
    CountRegions({.schema = MetaSchema(), .regions = {{.is_open = true}}}, *status.add_table_region_states_count());
    for (const auto& [name, table] : state->tables) CountRegions(*table, *status.add_table_region_states_count());
  }
}

}  // namespace

void AddClusterCalls(Master& master, Service& service) {
  service.Add<pb::GetClusterStatusRequest, pb::GetClusterStatusResponse>(
      "GetClusterStatus", [&](const auto& request, auto& response) {
        DescribeCluster(master, request, *response.mutable_cluster_status());
        return Status();
      });
  AddYesOrNo(service, "IsMasterRunning", [](const auto&) { return true; });
  AddYesOrNo(service, "IsMasterInMaintenanceMode", [](const auto&) { return false; });
  AddYesOrNo(service, "IsRpcThrottleEnabled", [](const auto&) { return false; });
  service.Add<pb::EmptyMsg, pb::SecurityCapabilitiesResponse>(
      "getSecurityCapabilities", [](const auto&, auto& response) {
        response.add_capabilities(pb::SecurityCapabilitiesResponse::SIMPLE_AUTHENTICATION);
        return Status();
      });
  service.Add<pb::ClearDeadServersRequest, pb::ClearDeadServersRequest>("ClearDeadServers",
                                                                        [](const auto& request, auto& not_dead) {
                                                                          not_dead = request;
                                                                          return Status();
                                                                        });

  // A procedure's id is given only once it has finished, so none is ever seen running or can be aborted.
  service.Add<pb::GetProcedureResultRequest, pb::GetProcedureResultResponse>(
      "getProcedureResult", [](const auto& request, auto& response) {
        response.set_state(request.proc_id() > 0 ? response.FINISHED : response.NOT_FOUND);
        return Status();
      });
  AddYesOrNo(service, "AbortProcedure", [](const auto&) { return false; });
  for (const char* always_empty :
       {"GetProcedures", "GetLocks", "ListReplicationPeers", "ListDecommissionedRegionServers"}) {
    service.Add<pb::EmptyMsg, pb::EmptyMsg>(always_empty, [](const auto&, auto&) { return Status(); });
  }
}

}  // namespace kasatka
