#include "base/parallel.h"
#include "base/version.h"
#include "master/calls.h"

namespace kasatka {
namespace {

void DescribeServers(Master& master, const ClusterFacts& facts, pb::ClusterStatus& status) {
  LoadsByServer loads = CollectLoads(master.servers(), master.runtime().helpers);
  if (loads.contains(master.name())) loads[master.name()].push_back({.region = RegionInfo::Meta()});
  const std::vector<std::shared_ptr<RegionControl>> servers = master.servers().Admitted();
  std::vector<pb::ServerLoad> wholes(servers.size());
  RunInParallel(master.runtime().helpers, servers.size(), kServersAtOnce, [&](size_t i) {
    // One that has just been silent is not waited for again.
    if (loads.contains(servers[i]->name())) facts.describe_server(servers[i]->name(), wholes[i]);
  });
  for (size_t i = 0; i < servers.size(); ++i) {
    const std::shared_ptr<RegionControl>& server = servers[i];
    pb::LiveServerInfo& live = *status.add_live_servers();
    ToProto(server->name(), live.mutable_server());
    pb::ServerLoad& load = *live.mutable_server_load() = std::move(wholes[i]);
    load.set_report_end_time(master.runtime().clock.WallMillis());
    for (const RegionLoad& region : loads[server->name()]) {
      ToProto(region, load.add_region_loads());
      load.set_total_number_of_requests(load.total_number_of_requests() + region.reads + region.writes);
    }
  }
}

void DescribeTransitions(const Placements& placements, pb::ClusterStatus& status) {
  for (const auto& [name, placement] : placements) {
    if (!placement.AwaitsOpening()) continue;
    pb::RegionInTransition& transition = *status.add_regions_in_transition();
    ToProto(placement.region, transition.mutable_spec());
    pb::RegionState& state = *transition.mutable_region_state();
    ToProto(placement.region, state.mutable_region_info());
    state.set_state(placement.trouble.ok() ? pb::RegionState::OPENING : pb::RegionState::FAILED_OPEN);
  }
}

void CountRegions(const TableEntry& table, const std::function<bool(const RegionInfo&)>& is_open,
                  pb::TableRegionStatesCount& out) {
  uint32_t open = 0;
  uint32_t closed = 0;
  uint32_t total = 0;
  for (const RegionEntry& region : table.regions) {
    if (region.state == RegionEntry::State::kRetired) continue;
    ++total;
    if (is_open(region.info)) {
      ++open;
    } else if (region.unassigned || table.visible_state() == TableState::kDisabled) {
      ++closed;
    }
  }
  ToProto(table.schema.name, out.mutable_table_name());
  pb::RegionStatesCount& count = *out.mutable_region_states_count();
  count.set_open_regions(open);
  count.set_closed_regions(closed);
  count.set_split_regions(0);
  count.set_regions_in_transition(total - open - closed);
  // HBase counts none in a disabled table, and its shell would say that `alter` had updated 0 of them.
  count.set_total_regions(table.visible_state() == TableState::kDisabled ? 0 : total);
}

void CountAllRegions(Master& master, pb::ClusterStatus& status) {
  CountRegions(
      {.schema = MetaSchema(), .regions = {{}}}, [](const auto&) { return true; },
      *status.add_table_region_states_count());
  for (const auto state = master.catalog().State(); const auto& [name, table] : state->tables) {
    CountRegions(
        *table, [&](const auto& region) { return master.assigner().IsOpen(region); },
        *status.add_table_region_states_count());
  }
}

void DescribePart(Master& master, const ClusterFacts& facts, pb::Option part, pb::ClusterStatus& status) {
  switch (part) {
    case pb::HBASE_VERSION:
      return status.mutable_hbase_version()->set_version(std::string(kHBaseVersion));
    case pb::CLUSTER_ID:
      return status.mutable_cluster_id()->set_cluster_id(master.catalog().State()->cluster_id);
    case pb::MASTER:
      return ToProto(master.name(), status.mutable_master());
    case pb::BACKUP_MASTERS:
      for (const ClusterView view = facts.view(); const ServerName& backup : view.backup_masters)
        ToProto(backup, status.add_backup_masters());
      return;
    case pb::MASTER_INFO_PORT:
      return status.set_master_info_port(facts.web_port > 0 ? facts.web_port : -1);
    case pb::BALANCER_ON:
      return status.set_balancer_on(master.catalog().State()->IsOn(Switch::kBalancer));
    case pb::SERVERS_NAME:
      for (const auto& server : master.servers().Admitted()) ToProto(server->name(), status.add_servers_name());
      return;
    case pb::LIVE_SERVERS:
      return DescribeServers(master, facts, status);
    case pb::DEAD_SERVERS:
      for (const ServerName& server : master.servers().Dead()) ToProto(server, status.add_dead_servers());
      return;
    case pb::REGIONS_IN_TRANSITION:
      return master.assigner().Read([&](const Placements& all) { DescribeTransitions(all, status); });
    case pb::TABLE_TO_REGIONS_COUNT:
      return CountAllRegions(master, status);
    default:
      return;
  }
}

}  // namespace

void AddClusterCalls(Master& master, const ClusterFacts& facts, Service& service) {
  service.Add<pb::GetClusterStatusRequest, pb::GetClusterStatusResponse>(
      "GetClusterStatus", Need::Nothing(), [&master, facts](const auto& request, auto& response) {
        pb::ClusterStatus& status = *response.mutable_cluster_status();
        for (int part = pb::Option_MIN; part <= pb::Option_MAX; ++part) {
          if (!request.options().empty() && std::ranges::count(request.options(), part) == 0) continue;
          DescribePart(master, facts, static_cast<pb::Option>(part), status);
        }
        return Status();
      });
  AddYesOrNo(service, "IsMasterRunning", Need::Nothing(), [](const auto&) { return true; });
  AddYesOrNo(service, "IsMasterInMaintenanceMode", Need::Nothing(), [](const auto&) { return false; });
  AddYesOrNo(service, "IsRpcThrottleEnabled", Need::Nothing(), [](const auto&) { return false; });

  // A procedure's id is given only once it has finished, so none is ever seen running or can be aborted.
  service.Add<pb::GetProcedureResultRequest, pb::GetProcedureResultResponse>(
      "getProcedureResult", Need::Nothing(), [](const auto& request, auto& response) {
        response.set_state(request.proc_id() > 0 ? response.FINISHED : response.NOT_FOUND);
        return Status();
      });
  AddYesOrNo(service, "AbortProcedure", Need::Admin(), [](const auto&) { return false; });
  for (const char* always_empty : {"GetProcedures", "GetLocks", "ListReplicationPeers"}) {
    service.Add<pb::EmptyMsg, pb::EmptyMsg>(always_empty, Need::ToSee(Actions::kAdmin),
                                            [](const auto&, auto&) { return Status(); });
  }
}

}  // namespace kasatka
