#include "shell/refused_commands.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace kasatka::shell {
namespace {

struct Refusal {
  std::string_view reason;
  std::string_view commands;  // Separated by spaces.
};

constexpr auto kRefusals = std::to_array<Refusal>({
    {"Kasatka can be a replication peer, but not a source",
     "add_peer append_peer_exclude_namespaces append_peer_exclude_tableCFs append_peer_namespaces "
     "append_peer_tableCFs disable_peer disable_table_replication enable_peer enable_table_replication "
     "get_peer_config list_peer_configs list_peers list_replicated_tables peer_modification_enabled "
     "peer_modification_switch remove_peer remove_peer_exclude_namespaces remove_peer_exclude_tableCFs "
     "remove_peer_namespaces remove_peer_tableCFs set_peer_bandwidth set_peer_exclude_namespaces "
     "set_peer_exclude_tableCFs set_peer_namespaces set_peer_replicate_all set_peer_serial set_peer_tableCFs "
     "show_peer_tableCFs update_peer_config"},
    {"Kasatka has no quotas",
     "disable_exceed_throttle_quota disable_rpc_throttle enable_exceed_throttle_quota enable_rpc_throttle "
     "list_quota_snapshots list_quota_table_sizes list_quotas list_snapshot_sizes set_quota"},
    {"Kasatka has no groups of region servers",
     "add_rsgroup alter_rsgroup_config balance_rsgroup get_namespace_rsgroup get_rsgroup get_server_rsgroup "
     "get_table_rsgroup list_rsgroups move_namespaces_rsgroup move_servers_namespaces_rsgroup move_servers_rsgroup"
     " move_servers_tables_rsgroup move_tables_rsgroup remove_rsgroup remove_servers_rsgroup rename_rsgroup "
     "show_rsgroup_config update_rsgroup_config"},
    {"Kasatka has no visibility labels", "add_labels clear_auths get_auths list_labels set_auths set_visibility"},
    {"Kasatka has no normalizer; use split and merge_region", "normalize normalizer_enabled normalizer_switch"},
    {"Kasatka keeps no record of the balancer; use balancer 'dry_run'",
     "get_balancer_decisions get_balancer_rejections"},
    {"Kasatka finishes each change before its command returns; use rit", "list_locks list_procedures"},
    {"Kasatka reads its settings only as it starts; restart the server", "update_all_config update_config"},
    {"Kasatka's servers stop on SIGTERM", "stop_master stop_regionserver"},
    {"run `kasatka check` instead", "hbck_chore_run list_unknownservers"},
    {"Kasatka has no store file trackers", "change_sft change_sft_all"},
    {"Kasatka's master flushes its catalog by itself", "flush_master_store"},
    {"Kasatka has no tracing", "trace"},
    {"use status 'simple', or ZooKeeper's own client", "zk_dump"},
    {"use unassign", "close_region"},
});

}  // namespace

std::vector<std::string_view> RefusedCommands() {
  std::vector<std::string_view> names;
  for (const Refusal& refusal : kRefusals) std::ranges::copy(SplitAndTrim(refusal.commands, ' '), back_inserter(names));
  return names;
}

Status CheckNotRefused(std::string_view name) {
  for (const Refusal& refusal : kRefusals) {
    if (std::ranges::count(SplitAndTrim(refusal.commands, ' '), name) == 0) continue;
    return Error(Code::kUnsupported, "{} is not supported: {}", name, refusal.reason);
  }
  return {};
}

}  // namespace kasatka::shell
