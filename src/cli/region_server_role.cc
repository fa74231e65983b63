#include <absl/cleanup/cleanup.h>

#include "base/logging.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/allocator.h"
#include "cli/gateways.h"
#include "cli/member.h"
#include "cli/process.h"
#include "cli/roles.h"
#include "regionserver/admin_service.h"
#include "regionserver/client_service.h"
#include "regionserver/control_service.h"
#include "regionserver/log_directories.h"
#include "regionserver/remote_master.h"
#include "regionserver/replication_sink.h"

namespace kasatka {
namespace {

constexpr Milliseconds kRetryDelay{100};
constexpr int kTimeoutsToWaitForMaster = 3;  // Enough for a standby to take over.

// Else they are away until the master sees that this server has gone.
Status MoveRegionsOff(RemoteMaster& master, Member& member, Milliseconds session_timeout) {
  const Instant give_up_at = SystemClock().Now() + (kTimeoutsToWaitForMaster * session_timeout);
  while (true) {
    RETURN_IF_ERROR(member.membership().lease().Check());
    Status status = master.Leave(member.name());
    const ClusterView view = member.membership().View();
    const bool has_hope = (view.master || !view.backup_masters.empty()) && SystemClock().Now() < give_up_at;
    if (status.code() != Code::kUnavailable || !has_hope) return status;
    SystemClock().Sleep(kRetryDelay);
  }
}

}  // namespace

Status RunRegionServer(const Node::Options& options) {
  const Settings& settings = options.settings;
  Node node(options);
  RETURN_IF_ERROR(node.ListenForRpc(settings.region_server_port));
  ASSIGN_OR_RETURN(const auto gateways, Gateways::Listen(node, ServerKind::kRegionServer));
  ASSIGN_OR_RETURN(const auto member, Member::Join(node, Membership::Role::kRegionServer));
  RemoteMaster master(SystemClock(), member->View(), settings.session_timeout, node.authenticator().credentials());
  RegionServer server(node.runtime(),
                      {member->name(), kRegionLogs, settings, options.memory_bytes, ProcessHeap(), &master});
  Monitor monitor(server, node.process());
  ASSIGN_OR_RETURN(const auto sink,
                   ReplicationSink::Open({server, node.rpc(), options.config, node.gateway_workers()}));
  gateways->Watch({.monitor = &monitor, .hosts_regions = true, .check_lease = member->LeaseCheck()});
  const absl::Cleanup withdraw = [&] { node.WithdrawServices(); };
  absl::Cleanup stop_threads = [&] {
    node.StopTakingCalls();
    master.Cancel();
    server.StopMaintenance();  // First, since calls may be waiting for it.
    gateways->Stop();
    sink->Stop();
    node.StopThreads();
  };
  RETURN_IF_ERROR(KeepTrying("make the log's directory", [&] { return server.Start(); }));

  const RegionFinder regions{server};
  node.Offer("ClientService", MakeClientService(regions).Behind(member->LeaseCheck()));
  Service admin = MakeAdminService(regions, monitor);
  sink->AddCalls(admin);
  node.Offer("AdminService", std::move(admin).Behind(member->LeaseCheck()));
  node.Offer(kRegionControlService, MakeRegionControlService(server, SystemClock()).Behind(member->LeaseCheck()));
  node.Serve(member->View());
  LogInfo("Kasatka {} is the region server {} of {}, with {} of memory", Version(), member->name().ToString(),
          settings.root_directory, FormatByteSize(options.memory_bytes));
  PrintReady("region server at " + member->name().Address() + gateways->ports());

  while (!AwaitStop()) {
  }
  if (const Status moved = MoveRegionsOff(master, *member, settings.session_timeout); !moved.ok()) {
    LogWarning("cannot move the regions off first: {}", moved.message());
  }
  std::move(stop_threads).Invoke();
  return server.Stop().WithContext("not everything was flushed, so other servers will replay the log");
}

}  // namespace kasatka
