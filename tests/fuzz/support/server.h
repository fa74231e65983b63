#pragma once

#include <memory>
#include <string>

#include "fs/mem_file_system.h"
#include "fuzz/support/target.h"
#include "model/scan_batch.h"
#include "regionserver/region_server.h"
#include "support/fake_clock.h"
#include "support/manual_executor.h"

namespace kasatka::fuzz {

// The real region server on a disk in memory. Its one region has the families "f" and "g", which keep three versions.
class Server {
 public:
  explicit Server(MemFileSystem disk = {});

  static const RegionInfo& Info();
  static std::string DeadLogPath();

  enum class Log : bool { kNone, kReplay };
  Status Open(Log log = Log::kNone, const Config& family_attributes = {});

  // Each returns once the write is durable.
  Status Write(const Mutation& mutation);
  void WriteSampleCells();

  // The cells as a block, read in batches of these limits.
  StatusOr<std::string> Scan(Query query, const ScanLimits& limits = {.tags = Tags::kKeep});
  // Every version that shows.
  std::string Contents() { return Must(Scan({.max_versions = UINT32_MAX})); }

  // Requires the files to answer as the MemStores did.
  void FlushAndCompare();

  // Cuts the power. The log of this server is then the dead one.
  MemFileSystem Crash();

  RegionServer& region_server() { return *server_; }
  HostedRegion& hosted() { return *hosted_; }
  Region& region() { return *hosted_->region; }
  ManualExecutor& executor() { return *executor_; }

 private:
  MemFileSystem disk_;
  FakeClock clock_;
  Random random_{1};
  std::unique_ptr<RegionServer> server_;
  std::shared_ptr<HostedRegion> hosted_;
  std::unique_ptr<ManualExecutor> executor_ = std::make_unique<ManualExecutor>();  // Its tasks hold the region.
};

}  // namespace kasatka::fuzz
