#pragma once

#include <cstdint>
#include <string>

#include "base/clock.h"
#include "base/config.h"
#include "base/status.h"

namespace kasatka {

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;
inline constexpr int64_t kGiB = 1024 * kMiB;

// Everything that can be configured, with its default. settings.cc gives each its key.
struct Settings {
  // `port_offset` is added to each port that `config` does not set.
  static StatusOr<Settings> Parse(const Config& config, int port_offset);

  // Takes the values of the keys that it knows.
  Status Apply(const Config& config);

  std::string zookeeper_quorum = "127.0.0.1";
  std::string znode_parent = "/hbase";
  int64_t discovery_port = 2181;
  int64_t master_port = 16000;
  int64_t region_server_port = 16020;

  int64_t max_request_bytes = 256 * kMiB;
  int64_t max_cell_bytes = 10 * kMiB;  // No limit if not positive.
  int64_t max_row_bytes = kGiB;
  int64_t max_scan_reply_bytes = 100 * kMiB;
  Milliseconds scanner_timeout{60'000};
  Milliseconds rpc_timeout{60'000};
  int64_t handler_count = 30;
  bool sanity_checks = true;
  bool families_on_demand = true;

  bool wal_hsync = true;
  int64_t wal_segment_bytes = 64 * kMiB;
  int64_t max_wal_segments = 0;  // From the memory for MemStores, if zero.

  double memstore_share = 0.4;
  double block_cache_share = 0.4;
  int64_t flush_bytes = 128 * kMiB;
  int64_t memstore_block_multiplier = 4;

  int64_t compaction_min_files = 3;
  int64_t compaction_max_files = 10;
  double compaction_ratio = 1.2;

  int64_t index_block_bytes = 128 * kKiB;
  int64_t bloom_block_bytes = 128 * kKiB;

  int64_t snapshot_ttl_seconds = 0;  // For ever, if zero.
  Milliseconds snapshot_expiry_period{1'800'000};
};

// Refuses, by name, any of these classes whose work the server does not do itself. Commas separate them.
Status CheckCoprocessors(std::string_view class_names);

// The machine's memory, or the limit of this process's control group if that is less.
int64_t AvailableMemoryBytes();
// Those that this process may run on.
size_t AvailableCores();

}  // namespace kasatka
