#include "cli/standalone.h"

#include <algorithm>

#include "coordination/announce.h"
#include "fs/local_file_system.h"
#include "master/master_service.h"
#include "master/root_directory.h"
#include "regionserver/admin_service.h"
#include "regionserver/client_service.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr size_t kMaxLoops = 16;
constexpr size_t kAdminWorkers = 16;
constexpr size_t kLogs = 2;  // The regions' and the catalog's.

}  // namespace

Standalone::Standalone(Options options)
    : options_(std::move(options)),
      network_(std::min(AvailableCores(), kMaxLoops)),
      read_workers_("read", options_.settings.handler_count),
      write_workers_("write", options_.settings.handler_count),
      admin_workers_("admin", kAdminWorkers),
      log_writers_("log", kLogs),
      flushers_("flush", std::clamp<size_t>(AvailableCores() / 4, 2, 8)),
      compactors_("compact", std::clamp<size_t>(AvailableCores() / 4, 2, 8), ThreadPriority::kBackground),
      chores_("chores", 2),
      rpc_{.clock = SystemClock(),
           .workers = {&read_workers_, &write_workers_, &admin_workers_},
           .max_request_bytes = static_cast<size_t>(options_.settings.max_request_bytes)},
      znodes_(SystemClock().WallMillis()),
      discovery_(znodes_) {}

Status Standalone::Start() {
  ASSIGN_OR_RETURN(fs_, LockLocalDirectory(options_.data));
  RETURN_IF_ERROR(Listen());
  RETURN_IF_ERROR(OpenData().WithContext("cannot use the data directory " + options_.data));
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

Status Standalone::OpenData() {
  const Runtime runtime{*fs_, SystemClock(), random_, log_writers_, flushers_, compactors_, chores_};
  ServerName& name = options_.advertised;
  RETURN_IF_ERROR(ClaimRootDirectory(*fs_));
  ASSIGN_OR_RETURN(name.start_code, NextStartCode(*fs_, runtime.clock.WallMillis()));
  ASSIGN_OR_RETURN(std::vector<std::string> dead_logs, FenceAllLogs(*fs_, kRegionLogs));
  ASSIGN_OR_RETURN(region_server_,
                   RegionServer::Start(runtime, {name, kRegionLogs, options_.settings, options_.memory_bytes}));
  ASSIGN_OR_RETURN(master_, Master::Start(runtime, options_.settings, name, *region_server_, std::move(dead_logs)));
  return {};
}

Status Standalone::OfferServices() {
  rpc_.cluster_id = master_->catalog().cluster_id();
  rpc_.services["ClientService"] =
      MakeClientService(*region_server_, [this](Blocking blocking) { return master_->meta().Contents(blocking); });
  rpc_.services["AdminService"] = MakeAdminService(*region_server_);
  rpc_.services["MasterService"] = MakeMasterService(*master_);
  rpc_.services["ClientMetaService"] = MakeRegistryService(*master_);

  const std::string& parent = options_.settings.znode_parent;
  RETURN_IF_ERROR(AnnounceMaster(znodes_, parent, master_->name(), rpc_.cluster_id));
  return AnnounceRegionServer(znodes_, parent, region_server_->name());
}

Status Standalone::Stop() {
  StopThreads();
  const Status regions = region_server_->Stop();
  const Status catalog = master_->Stop();
  return regions.ok() ? catalog : regions;
}

// Each pool stops after those that give it work.
void Standalone::StopThreads() {
  network_.Stop();
  for (ThreadPool* pool : {&read_workers_, &write_workers_, &admin_workers_, &chores_}) pool->Stop();
  if (region_server_) region_server_->StopMaintenance();
  for (ThreadPool* pool : {&flushers_, &compactors_, &log_writers_}) pool->Stop();
}

}  // namespace kasatka
