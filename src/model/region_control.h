#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "model/region_info.h"
#include "model/schema.h"
#include "model/server_name.h"

namespace kasatka {

struct RegionAssignment {
  RegionInfo region;
  std::shared_ptr<const TableSchema> schema;
};

// The numbers are HBase's.
enum class CompactionState : uint8_t { kNone, kMinor, kMajor, kMajorAndMinor };

struct RegionLoad {
  RegionInfo region;
  size_t stores = 0;
  size_t files = 0;
  uint64_t file_bytes = 0;
  uint64_t memstore_bytes = 0;
  uint64_t flushed_sequence_id = 0;  // The earliest of its families'.
  uint64_t reads = 0;
  uint64_t writes = 0;
  int64_t last_major_compaction_millis = 0;
  CompactionState compaction = CompactionState::kNone;
  float locality = 1;              // The share of its files' bytes that are on its server's host.
  std::vector<std::string> hosts;  // Those that have most of them.
};

// What a master asks of a region server. Each call can be repeated, and returns when it is done.
class RegionControl {
 public:
  virtual ~RegionControl() = default;

  virtual const ServerName& name() const = 0;

  // Each region first takes its edits from the fenced logs of these servers. One status for each.
  virtual std::vector<Status> OpenRegions(std::span<const RegionAssignment> regions,
                                          std::span<const ServerName> dead_logs) = 0;
  // On success all that they held is in their files.
  virtual Status CloseRegions(std::span<const RegionInfo> regions) = 0;
  // No families means all.
  virtual Status FlushRegion(const RegionInfo& region, std::span<const std::string> families) = 0;

  // Flushes it all, and returns an encoded manifest of files that have all of each write or none of it.
  virtual StatusOr<std::string> FlushAndList(const RegionInfo& region) = 0;

  // Readies the region to be split at `row`, or in the middle of its data if that is empty. Returns the row.
  virtual StatusOr<std::string> PrepareSplit(const RegionInfo& region, const std::string& row) = 0;

  virtual StatusOr<std::vector<RegionLoad>> ReportLoads() = 0;
};

// What a region server asks of its master.
class MasterControl {
 public:
  virtual ~MasterControl() = default;

  // The archive may hold files that nothing needs. Does not wait.
  virtual void NoteRetiredFiles() = 0;

  virtual StatusOr<bool> AllowsSplits() = 0;

  // Returns when it is done, for which the master calls back on the server.
  virtual Status Split(const RegionInfo& region, const std::string& row) = 0;
};

}  // namespace kasatka
