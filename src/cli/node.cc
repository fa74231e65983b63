#include "cli/node.h"

#include <algorithm>

#include "base/logging.h"
#include "base/machine.h"
#include "cli/root_security.h"
#include "fs/local_file_system.h"
#include "fs/root.h"
#include "proto/control.pb.h"
#include "regionserver/cell_compressors.h"
#include "regionserver/compactor.h"
#include "regionserver/endpoints.h"
#include "rpc/registry_service.h"

namespace kasatka {
namespace {

constexpr size_t kMaxLoops = 16;
constexpr size_t kAdminWorkers = 64;  // Many may wait for one dead server.
constexpr size_t kHelpers = 64;
constexpr size_t kLogs = 2;  // The regions' and the catalog's.

int64_t MaxCallBytes(const Node::Options& options) {
  const int64_t set = options.settings.max_call_bytes;
  return set > 0 ? set : std::max(options.memory_bytes / 8, 16 * kMiB);
}

ConnectionLimits LimitsOf(const Node::Options& options) {
  const int64_t set = options.settings.max_connections;
  const int64_t connections = set > 0 ? set : std::max<int64_t>(options.memory_bytes / (128 * kKiB), 1);
  return {.connections = std::min(connections, MaxOpenFiles() / 2),  // The rest are for files.
          .load_bytes = options.memory_bytes / 10,
          .buffer_bytes = MaxCallBytes(options)};
}

Status ListMethods(const pb::EmptyMsg& /*request*/, pb::ListMethodsResponse& response, const Call& call) {
  for (const auto& [name, service] : call.server->services) {
    for (const std::string& method : service.MethodNames()) response.add_names(fmt::format("{}.{}", name, method));
  }
  for (const std::string& endpoint : EndpointNames()) response.add_names(endpoint);
  return {};
}

}  // namespace

Node::Node(Options options)
    : options_(std::move(options)),
      network_(std::min(AvailableCores(), kMaxLoops), LimitsOf(options_)),
      gateway_workers_("gateway", options_.settings.handler_count),
      read_workers_("read", options_.settings.handler_count),
      write_workers_("write", options_.settings.handler_count),
      admin_workers_("admin", kAdminWorkers),
      log_writers_("log", kLogs),
      flushers_("flush", options_.settings.flush_threads > 0 ? options_.settings.flush_threads
                                                             : std::clamp<size_t>(AvailableCores() / 4, 2, 8)),
      compactors_("compact", Compactor::Threads(options_.settings) + 1,
                  ThreadPriority::kBackground),  // And the catalog's.
      splitter_("split", 1),
      chores_("chores", 2),
      helpers_("helper", kHelpers),
      file_chores_("files", 2),
      reads_(read_workers_, SystemClock(), MaxCallBytes(options_)),
      writes_(write_workers_, SystemClock(), MaxCallBytes(options_)),
      admin_calls_(admin_workers_, SystemClock(), MaxCallBytes(options_)),
      rpc_{.clock = SystemClock(),
           .meter = meter_,
           .authenticator = *options_.authenticator,
           .queues = {&reads_, &writes_, &admin_calls_},
           .max_request_bytes = static_cast<size_t>(options_.settings.max_request_bytes),
           .max_growth_bytes = static_cast<size_t>(std::max(options_.memory_bytes / 4, 32 * kMiB)),
           .compressors = HadoopCellCompressors()} {}

Node::~Node() {
  StopThreads();
  file_chores_.Stop();
}

Status Node::LockLocalRoot(const std::string& directory) {
  ASSIGN_OR_RETURN(fs_, LockLocalDirectory(directory, file_chores_));
  return SecureRoot(*fs_, random_, *options_.authenticator).WithContext("cannot use the data directory " + directory);
}

Status Node::OpenSharedRoot() {
  if (!fs_) {
    ASSIGN_OR_RETURN(
        fs_, kasatka::OpenSharedRoot(settings().root_directory, options_.config, SystemClock(), random_, file_chores_));
  }
  return SecureRoot(*fs_, random_, *options_.authenticator);
}

Status Node::Listen(Port port, int64_t number, Reception reception) {
  RETURN_IF_ERROR(
      network_.Listen(options_.bind, static_cast<uint16_t>(number), signposts_.Route(port, std::move(reception))));
  signposts_.NoteOpen(port, number);
  return {};
}

Reception Node::RpcReception() { return {std::bind_front(&RpcServer::NewConversation, &rpc_)}; }

Status Node::ListenForRpc(int64_t port) { return Listen(Port::kRpc, port, RpcReception()); }

void Node::ListenWhereAdvertised() {
  const ServerName& name = options_.advertised;
  const bool is_remapped = name.port != settings().master_port && name.port != settings().region_server_port;
  if (!is_remapped || options_.bind != "0.0.0.0" || (name.host != "localhost" && name.host != "127.0.0.1")) return;
  if (!network_.Listen("127.0.0.1", name.port, signposts_.Route(Port::kRpc, RpcReception())).ok()) {
    LogWarning("{} is taken here, so clients beside the server may not reach it", name.Address());
  }
}

void Node::Serve(const ClusterViewSource& cluster) {
  rpc_.cluster = cluster;
  Service registry = MakeRegistryService(cluster);
  registry.Add<pb::EmptyMsg, pb::ListMethodsResponse>("KasatkaListMethods", Need::Nothing(), ListMethods);
  Offer("ClientMetaService", std::move(registry));
  network_.Start();
}

// Each pool stops after those that give it work.
void Node::StopThreads() {
  network_.Stop();
  for (ThreadPool* pool : {&gateway_workers_, &read_workers_, &write_workers_, &admin_workers_, &chores_, &splitter_,
                           &helpers_, &flushers_, &compactors_, &log_writers_}) {
    pool->Stop();
  }
}

}  // namespace kasatka
