#include "base/settings.h"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <variant>

#include "base/bytes.h"
#include "base/text.h"

namespace kasatka {
namespace {

constexpr int64_t kMaxPort = 65535;

struct Setting {
  std::string_view key;
  std::variant<std::string Settings::*, bool Settings::*, int64_t Settings::*, Milliseconds Settings::*,
               double Settings::*>
      field;
  int64_t min = 1;
  int64_t max = INT64_MAX;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"hbase.zookeeper.quorum", &Settings::zookeeper_quorum},
    {"zookeeper.znode.parent", &Settings::znode_parent},
    {"hbase.zookeeper.property.clientPort", &Settings::discovery_port, 1, kMaxPort},
    {"hbase.master.port", &Settings::master_port, 1, kMaxPort},
    {"hbase.regionserver.port", &Settings::region_server_port, 1, kMaxPort},
    {"hbase.ipc.max.request.size", &Settings::max_request_bytes, 1, kGiB},
    {"hbase.server.keyvalue.maxsize", &Settings::max_cell_bytes, -1},
    {"hbase.table.max.rowsize", &Settings::max_row_bytes},
    {"hbase.server.scanner.max.result.size", &Settings::max_scan_reply_bytes},
    {"hbase.client.scanner.timeout.period", &Settings::scanner_timeout, 1, INT32_MAX},
    {"hbase.rpc.timeout", &Settings::rpc_timeout, 1, INT32_MAX},
    {"hbase.regionserver.handler.count", &Settings::handler_count, 1, 10'000},
    {"hbase.table.sanity.checks", &Settings::sanity_checks},
    {"hbase.hregion.scan.loadColumnFamiliesOnDemand", &Settings::families_on_demand},
    {"hbase.wal.hsync", &Settings::wal_hsync},
    {"hbase.regionserver.hlog.blocksize", &Settings::wal_segment_bytes, 4 * kKiB, kGiB},
    {"hbase.regionserver.maxlogs", &Settings::max_wal_segments},
    {"hbase.regionserver.global.memstore.size", &Settings::memstore_share, 0, 1},
    {"hfile.block.cache.size", &Settings::block_cache_share, 0, 1},
    {"hbase.hregion.memstore.flush.size", &Settings::flush_bytes, 1, 1024 * kGiB},
    {"hbase.hregion.memstore.block.multiplier", &Settings::memstore_block_multiplier, 1, 1024},
    {"hbase.hstore.compactionThreshold", &Settings::compaction_min_files, 2},
    {"hbase.hstore.compaction.min", &Settings::compaction_min_files, 2},
    {"hbase.hstore.compaction.max", &Settings::compaction_max_files, 2},
    {"hbase.hstore.compaction.ratio", &Settings::compaction_ratio, 0, 1000},
    {"hfile.index.block.max.size", &Settings::index_block_bytes, 1, 16 * kMiB},
    {"io.storefile.bloom.block.size", &Settings::bloom_block_bytes, 8, 16 * kMiB},
    {"hbase.master.snapshot.ttl", &Settings::snapshot_ttl_seconds, 0},
    {"hbase.master.cleaner.snapshot.interval", &Settings::snapshot_expiry_period, 1, INT32_MAX},
});

constexpr auto kBuiltInCoprocessors = std::to_array<std::string_view>({
    "org.apache.hadoop.hbase.coprocessor.AggregateImplementation",
    "org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint",
    "org.apache.hadoop.hbase.security.access.SecureBulkLoadEndpoint",
});

// Settings that promise protection which we do not give, each with the one value that promises none.
constexpr auto kProtections = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"hbase.security.authentication", "SIMPLE"},
    {"hbase.security.authorization", "FALSE"},
    {"hbase.server.netty.tls.enabled", "FALSE"},
    {"hbase.regionserver.wal.encryption", "FALSE"},
    {"hbase.rpc.protection", "AUTHENTICATION"},
    {"hbase.quota.enabled", "FALSE"},
});

// Each returns what it expected, or nothing if it got that.
std::string Assign(const Setting& /*setting*/, std::string_view text, std::string& field) {
  field = text;
  return {};
}

std::string Assign(const Setting& /*setting*/, std::string_view text, bool& field) {
  const std::optional<bool> value = ParseBool(text);
  field = value.value_or(field);
  return value ? "" : "true or false";
}

std::string Assign(const Setting& setting, std::string_view text, int64_t& field) {
  const std::optional<int64_t> value = ParseByteSize(text);
  field = value.value_or(field);
  if (value && field >= setting.min && field <= setting.max) return {};
  if (setting.max == INT64_MAX) return fmt::format("a whole number of at least {}", setting.min);
  return fmt::format("a whole number from {} to {}", setting.min, setting.max);
}

std::string Assign(const Setting& setting, std::string_view text, Milliseconds& field) {
  const int64_t value = ParseInteger(text).value_or(0);
  field = Milliseconds(value);
  if (value >= setting.min && value <= setting.max) return {};
  return fmt::format("milliseconds from {} to {}", setting.min, setting.max);
}

std::string Assign(const Setting& setting, std::string_view text, double& field) {
  field = ParseDouble(text).value_or(-1);
  if (field >= static_cast<double>(setting.min) && field <= static_cast<double>(setting.max)) return {};
  return fmt::format("a number from {} to {}", setting.min, setting.max);
}

Status RefuseUnsupported(const Config& config) {
  for (const auto& [key, harmless] : kProtections) {
    const auto found = config.find(key);
    if (found != config.end() && !found->second.empty() && ToUpper(found->second) != harmless) {
      return Error(Code::kUnsupported, "{}={} is not supported", key, Printable(found->second));
    }
  }
  for (const auto& [key, value] : config) {
    if (key.starts_with("hbase.coprocessor.") && key.ends_with(".classes")) {
      RETURN_IF_ERROR(CheckCoprocessors(value).WithContext(key));
    }
  }
  return {};
}

}  // namespace

StatusOr<Settings> Settings::Parse(const Config& config, int port_offset) {
  Settings settings;
  for (int64_t* port : {&settings.discovery_port, &settings.master_port, &settings.region_server_port}) {
    *port += port_offset;
    if (*port < 1 || *port > kMaxPort) {
      return Error(Code::kInvalidArgument, "--port-offset {} gives the impossible port {}", port_offset, *port);
    }
  }
  RETURN_IF_ERROR(settings.Apply(config));
  if (settings.memstore_share + settings.block_cache_share <= 1) return settings;
  return Error(Code::kInvalidArgument,
               "hbase.regionserver.global.memstore.size, {}, and hfile.block.cache.size, {}, add up to more than 1",
               settings.memstore_share, settings.block_cache_share);
}

Status Settings::Apply(const Config& config) {
  RETURN_IF_ERROR(RefuseUnsupported(config));
  for (const Setting& setting : kSettings) {
    const auto found = config.find(setting.key);
    if (found == config.end() || found->second.empty()) continue;
    const std::string expected =
        std::visit([&](auto field) { return Assign(setting, found->second, this->*field); }, setting.field);
    if (!expected.empty()) {
      return Error(Code::kInvalidArgument, "{} is '{}', but must be {}", setting.key, Printable(found->second),
                   expected);
    }
  }
  return {};
}

Status CheckCoprocessors(std::string_view class_names) {
  for (const std::string_view entry : SplitAndTrim(class_names, ',')) {
    const std::string_view name = entry.substr(0, entry.find('|'));  // A priority may follow.
    if (!name.empty() && std::ranges::count(kBuiltInCoprocessors, name) == 0) {
      return Error(Code::kUnsupported, "Kasatka does not support Java coprocessors ({})", Printable(name));
    }
  }
  return {};
}

size_t AvailableCores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::max(CPU_COUNT(&cores), 1);
}

int64_t AvailableMemoryBytes() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (int64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace kasatka
