#include "cli/node.h"

#include <algorithm>

#include "base/machine.h"
#include "fs/local_file_system.h"
#include "fs/root.h"
#include "master/root_directory.h"
#include "regionserver/compactor.h"
#include "rpc/registry_service.h"

namespace kasatka {
namespace {

constexpr size_t kMaxLoops = 16;
constexpr size_t kAdminWorkers = 64;  // Many may wait for one dead server.
constexpr size_t kHelpers = 64;
constexpr int64_t kMemoryPerByteInFlight = 10;
constexpr size_t kLogs = 2;  // The regions' and the catalog's.

}  // namespace

Node::Node(Options options)
    : options_(std::move(options)),
      network_(std::min(AvailableCores(), kMaxLoops), options_.memory_bytes / kMemoryPerByteInFlight),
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
      rpc_{.clock = SystemClock(),
           .workers = {&read_workers_, &write_workers_, &admin_workers_},
           .max_request_bytes = static_cast<size_t>(options_.settings.max_request_bytes)} {}

Node::~Node() {
  StopThreads();
  file_chores_.Stop();
}

Status Node::LockLocalRoot(const std::string& directory) {
  ASSIGN_OR_RETURN(fs_, LockLocalDirectory(directory, file_chores_));
  return {};
}

Status Node::OpenSharedRoot() {
  if (!fs_) {
    ASSIGN_OR_RETURN(
        fs_, kasatka::OpenSharedRoot(settings().root_directory, options_.config, SystemClock(), random_, file_chores_));
  }
  return ClaimRootDirectory(*fs_, random_);
}

Status Node::Listen(int64_t port, ProtocolFactory factory) {
  return network_.Listen(options_.bind, static_cast<uint16_t>(port), std::move(factory));
}

Status Node::ListenForRpc(int64_t port) {
  return Listen(port, [this](Connection& connection) { return rpc_.NewConversation(connection); });
}

void Node::Serve(const ClusterViewSource& cluster) {
  rpc_.cluster = cluster;
  Offer("ClientMetaService", MakeRegistryService(cluster));
  network_.Start();
}

// Each pool stops after those that give it work.
void Node::StopThreads() {
  network_.Stop();
  for (ThreadPool* pool : {&read_workers_, &write_workers_, &admin_workers_, &chores_, &splitter_, &helpers_,
                           &flushers_, &compactors_, &log_writers_}) {
    pool->Stop();
  }
}

}  // namespace kasatka
