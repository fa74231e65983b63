#include "master/local_database.h"

#include "master/root_directory.h"
#include "regionserver/log_directories.h"

namespace kasatka {

Status LocalDatabase::Open(const Runtime& runtime, const Settings& settings, ServerName name, int64_t memory_bytes,
                           Heap* heap) {
  RETURN_IF_ERROR(ClaimRootDirectory(runtime.fs));
  ASSIGN_OR_RETURN(name.start_code, NextStartCode(runtime.fs, runtime.clock.WallMillis()));
  ASSIGN_OR_RETURN(std::vector<std::string> dead_logs, FenceAllLogs(runtime.fs, kRegionLogs));
  region_server_ = std::make_unique<RegionServer>(
      runtime, RegionServer::Options{name, kRegionLogs, settings, memory_bytes, heap, this});
  RETURN_IF_ERROR(region_server_->Start());
  master_ = std::make_unique<Master>(runtime, settings, name, *region_server_, std::move(dead_logs));
  return master_->Start();
}

void LocalDatabase::StopMaintenance() {
  if (region_server_) region_server_->StopMaintenance();
}

Status LocalDatabase::Close() {
  const Status regions = region_server_->Stop();
  const Status catalog = master_->Stop();
  return regions.ok() ? catalog : regions;
}

}  // namespace kasatka
