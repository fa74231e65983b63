#include "cli/standalone.h"

#include <algorithm>

#include "cli/allocator.h"
#include "coordination/announce.h"
#include "fs/local_file_system.h"
#include "master/master_service.h"
#include "regionserver/admin_service.h"
#include "regionserver/client_service.h"

namespace kasatka {
namespace {

constexpr size_t kMaxLoops = 16;
constexpr size_t kAdminWorkers = 16;
constexpr int64_t kMemoryPerByteInFlight = 10;
constexpr size_t kLogs = 2;  // The regions' and the catalog's.

}  // namespace

Standalone::Standalone(Options options)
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
      freer_("free", 1),
      rpc_{.clock = SystemClock(),
           .workers = {&read_workers_, &write_workers_, &admin_workers_},
           .max_request_bytes = static_cast<size_t>(options_.settings.max_request_bytes)},
      znodes_(SystemClock().WallMillis()),
      discovery_(znodes_) {}

Status Standalone::Start() {
  ASSIGN_OR_RETURN(fs_, LockLocalDirectory(options_.data, freer_));
  RETURN_IF_ERROR(Listen());
  const Runtime runtime{*fs_, SystemClock(), random_, log_writers_, flushers_, compactors_, splitter_, chores_};
  RETURN_IF_ERROR(database_.Open(runtime, options_.settings, options_.advertised, options_.memory_bytes, ProcessHeap())
                      .WithContext("cannot use the data directory " + options_.data));
  RETURN_IF_ERROR(OfferServices());
  network_.Start();
  return {};
}

Status Standalone::Listen() {
  const Settings& settings = options_.settings;
  const auto rpc = [this](Connection& connection) { return rpc_.NewConversation(connection); };
  RETURN_IF_ERROR(network_.Listen(options_.bind, settings.discovery_port,
                                  [this](Connection& connection) { return discovery_.NewConversation(connection); }));
  RETURN_IF_ERROR(network_.Listen(options_.bind, settings.master_port, rpc));
  if (settings.region_server_port == settings.master_port) return {};
  return network_.Listen(options_.bind, settings.region_server_port, rpc);
}

Status Standalone::OfferServices() {
  Master& master = database_.master();
  RegionServer& region_server = database_.region_server();
  rpc_.cluster_id = master.catalog().State()->cluster_id;
  rpc_.services["ClientService"] =
      MakeClientService(region_server, [&master](Blocking blocking) { return master.meta().Contents(blocking); });
  rpc_.services["AdminService"] = MakeAdminService(region_server);
  rpc_.services["MasterService"] = MakeMasterService(master);
  rpc_.services["ClientMetaService"] = MakeRegistryService(master);

  const std::string& parent = options_.settings.znode_parent;
  RETURN_IF_ERROR(AnnounceMaster(znodes_, parent, master.name(), rpc_.cluster_id));
  return AnnounceRegionServer(znodes_, parent, region_server.name());
}

Status Standalone::Stop() {
  StopThreads();
  return database_.Close();
}

// Each pool stops after those that give it work.
void Standalone::StopThreads() {
  network_.Stop();
  database_.StopMaintenance();  // First, since calls may be waiting for it.
  for (ThreadPool* pool : {&read_workers_, &write_workers_, &admin_workers_, &chores_}) pool->Stop();
  for (ThreadPool* pool : {&splitter_, &flushers_, &compactors_, &log_writers_, &freer_}) pool->Stop();
}

}  // namespace kasatka
