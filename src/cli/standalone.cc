#include <absl/cleanup/cleanup.h>

#include "base/logging.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/allocator.h"
#include "cli/gateways.h"
#include "cli/process.h"
#include "cli/roles.h"
#include "coordination/discovery.h"
#include "coordination/znodes.h"
#include "master/local_database.h"
#include "master/master_service.h"
#include "regionserver/admin_service.h"
#include "regionserver/client_service.h"
#include "regionserver/replication_sink.h"

namespace kasatka {
namespace {

Status Offer(LocalDatabase& database, ZnodeTree& tree, Monitor& monitor, ReplicationSink& sink, Node& node) {
  Master& master = database.master();
  const ServerName& name = master.name();
  const ClusterView view{.cluster_id = master.catalog().State()->cluster_id, .master = name};
  const Znodes znodes{node.settings().znode_parent};
  RETURN_IF_ERROR(znodes.PublishCatalog(tree, name, view.cluster_id));
  RETURN_IF_ERROR(tree.Publish(znodes.Master(), Znodes::MasterData(name, node.web_port())));
  RETURN_IF_ERROR(tree.Publish(znodes.RegionServer(name), Znodes::RegionServerData(name, node.web_port())));
  tree.LookUpUnder(znodes.Tables(), [&master](std::string_view text) -> std::optional<std::string> {
    const auto table = TableName::Parse(text);
    if (!table.ok()) return std::nullopt;
    const auto entry = master.tables().Find(*table);
    return entry.ok() ? std::optional(Znodes::TableData((*entry)->visible_state())) : std::nullopt;
  });

  const ClusterViewSource cluster = [view = view] { return view; };
  const RegionFinder regions{database.region_server(), std::bind_front(&MetaView::Contents, &master.meta())};
  node.Offer("ClientService", MakeClientService(regions));
  Service admin = MakeAdminService(regions, monitor);
  sink.AddCalls(admin);
  node.Offer("AdminService", std::move(admin));
  const auto describe = [&monitor](const ServerName&, pb::ServerLoad& load) { monitor.Describe(load); };
  node.Offer("MasterService", MakeMasterService(master, {cluster, node.web_port(), describe}));
  node.Serve(cluster);
  return {};
}

}  // namespace

Status RunStandalone(const Node::Options& options, const std::string& directory) {
  const Settings& settings = options.settings;
  ZnodeTree tree(SystemClock().WallMillis());
  DiscoveryEndpoint discovery(tree);
  Node node(options);
  LocalDatabase database;
  std::optional<Monitor> monitor;
  std::unique_ptr<Gateways> gateways;
  std::unique_ptr<ReplicationSink> sink;
  const absl::Cleanup withdraw = [&] { node.WithdrawServices(); };
  absl::Cleanup stop_threads = [&] {
    node.StopTakingCalls();
    database.StopMaintenance();  // First, since calls may be waiting for it.
    if (gateways != nullptr) gateways->Stop();
    if (sink != nullptr) sink->Stop();
    node.StopThreads();
  };

  RETURN_IF_ERROR(node.LockLocalRoot(directory));
  RETURN_IF_ERROR(node.Listen(Port::kDiscovery, settings.discovery_port,
                              {std::bind_front(&DiscoveryEndpoint::NewConversation, &discovery)}));
  RETURN_IF_ERROR(node.ListenForRpc(settings.master_port));
  if (settings.region_server_port != settings.master_port)
    RETURN_IF_ERROR(node.ListenForRpc(settings.region_server_port));
  ASSIGN_OR_RETURN(gateways, Gateways::Listen(node, ServerKind::kStandalone));
  node.ListenWhereAdvertised();
  RETURN_IF_ERROR(
      database.Open(node.runtime(), settings, options.advertised, options.memory_bytes, ProcessHeap(), &node.access())
          .WithContext("cannot use the data directory " + directory));
  monitor.emplace(database.region_server(), node.process());
  gateways->Watch({.monitor = &*monitor, .master = &database.master(), .hosts_regions = true});
  ASSIGN_OR_RETURN(
      sink, ReplicationSink::Open({database.region_server(), node.rpc(), options.config, node.gateway_workers()}));
  RETURN_IF_ERROR(Offer(database, tree, *monitor, *sink, node));
  LogInfo("Kasatka {} serves {} with {} of memory", Version(), directory, FormatByteSize(options.memory_bytes));
  PrintReady(fmt::format("ZooKeeper quorum {}:{}, RPC {}{}", options.advertised.host, settings.discovery_port,
                         options.advertised.Address(), gateways->ports()));

  while (!AwaitStop()) {
  }
  std::move(stop_threads).Invoke();
  return database.Close().WithContext("not everything was flushed, so the next start will replay the log");
}

}  // namespace kasatka
