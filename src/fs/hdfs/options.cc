#include "fs/hdfs/options.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "base/bytes.h"
#include "base/text.h"
#include "base/user.h"
#include "fs/hdfs/url.h"
#include "model/address.h"

namespace kasatka::hdfs {
namespace {

constexpr int64_t kDefaultPort = 8020;
constexpr int64_t kMaxReplication = 512;
constexpr const char* kUserKey = "HADOOP_USER_NAME";

// Each with the one value that asks for no security.
constexpr auto kSecurityKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"hadoop.security.authentication", "SIMPLE"},
    {"dfs.encrypt.data.transfer", "FALSE"},
    {"dfs.data.transfer.protection", ""},
});

std::string_view ValueOf(const Config& config, std::string_view key) {
  const auto found = config.find(key);
  return found == config.end() ? std::string_view() : found->second;
}

Status Unexpected(const Config& config, std::string_view key, std::string_view expected) {
  return Error(Code::kInvalidArgument, "{} is '{}', but must be {}", key, Printable(ValueOf(config, key)), expected);
}

// Zero if it is not set.
StatusOr<int64_t> NumberOf(const Config& config, std::string_view key, int64_t max) {
  if (ValueOf(config, key).empty()) return 0;
  const int64_t value = ParseByteSize(ValueOf(config, key)).value_or(-1);
  if (value < 0 || value > max) return Unexpected(config, key, fmt::format("a whole number from 0 to {}", max));
  return value;
}

Status RefuseSecurity(const Config& config) {
  for (const auto& [key, harmless] : kSecurityKeys) {
    if (const std::string_view value = ValueOf(config, key); !value.empty() && ToUpper(value) != harmless) {
      return Error(Code::kUnsupported, "secured HDFS is not supported ({}={})", key, Printable(value));
    }
  }
  return {};
}

StatusOr<std::string> DefaultAuthority(const Config& config) {
  constexpr std::string_view kKey = "fs.defaultFS";
  const StatusOr<Url> url = Url::Parse(fmt::format("{}/", ValueOf(config, kKey)));
  if (url.ok() && url->scheme == "hdfs" && !url->authority.empty()) return url->authority;
  return Unexpected(config, kKey, "hdfs://HOST[:PORT] or hdfs://NAMESERVICE when the root directory names no host");
}

StatusOr<std::vector<ServerName>> NameNodesOf(const std::string& authority, const Config& config) {
  const std::string key = "dfs.namenode.rpc-address." + authority;
  const std::string_view ids = ValueOf(config, "dfs.ha.namenodes." + authority);
  std::vector<std::string> keys;
  if (!ids.empty()) {
    for (const std::string_view id : SplitAndTrim(ids, ',')) keys.push_back(fmt::format("{}.{}", key, id));
  } else if (config.contains(key)) {
    keys.push_back(key);
  } else {
    ASSIGN_OR_RETURN(const ServerName only, ParseAddress(authority, kDefaultPort));
    return std::vector{only};
  }
  std::vector<ServerName> name_nodes;
  for (const std::string& own_key : keys) {
    const StatusOr<ServerName> address = ParseAddress(ValueOf(config, own_key), kDefaultPort);
    if (!address.ok()) return Unexpected(config, own_key, "HOST or HOST:PORT");
    name_nodes.push_back(*address);
  }
  return name_nodes;
}

std::string UserOf(const Config& config) {
  if (const std::string_view user = ValueOf(config, kUserKey); !user.empty()) return std::string(user);
  const char* user = std::getenv(kUserKey);
  return user != nullptr && *user != '\0' ? user : UserName();
}

Status ReadFileOptions(const Config& config, Options& options) {
  ASSIGN_OR_RETURN(options.replication, NumberOf(config, "dfs.replication", kMaxReplication));
  ASSIGN_OR_RETURN(options.block_bytes, NumberOf(config, "dfs.blocksize", INT64_MAX));
  if (options.block_bytes % kChunkBytes != 0) {
    return Unexpected(config, "dfs.blocksize", fmt::format("a multiple of {}", kChunkBytes));
  }
  constexpr std::string_view kUmaskKey = "fs.permissions.umask-mode";
  if (const std::string_view umask = ValueOf(config, kUmaskKey); !umask.empty()) {
    const auto [end, error] = std::from_chars(umask.begin(), umask.end(), options.umask, 8);
    if (end != umask.end() || error != std::errc() || options.umask > 077) {
      return Unexpected(config, kUmaskKey, "an octal number up to 077");
    }
  }
  return {};
}

Status ReadNetworkOptions(const Config& config, Options& options) {
  constexpr std::string_view kHostNamesKey = "dfs.client.use.datanode.hostname";
  if (const std::string_view text = ValueOf(config, kHostNamesKey); !text.empty()) {
    const std::optional<bool> value = ParseBool(text);
    if (!value) return Unexpected(config, kHostNamesKey, "true or false");
    options.use_host_names = *value;
  }
  constexpr std::string_view kReadTimeoutKey = "dfs.client.socket-timeout";
  for (const auto& [key, timeout] : {std::pair{kReadTimeoutKey, &options.read_timeout},
                                     {"dfs.datanode.socket.write.timeout", &options.write_timeout},
                                     {"ipc.client.rpc-timeout.ms", &options.name_node_timeout}}) {
    ASSIGN_OR_RETURN(const int64_t millis, NumberOf(config, key, INT32_MAX));
    if (millis > 0) *timeout = Milliseconds(millis);
    // A DataNode gives up an idle writer by the same key.
    if (millis > 0 && key == kReadTimeoutKey) {
      options.heartbeat_period = std::clamp(*timeout / 4, Milliseconds(10), options.heartbeat_period);
    }
  }
  return {};
}

}  // namespace

StatusOr<Options> Options::Parse(const std::string& authority, const Config& config) {
  RETURN_IF_ERROR(RefuseSecurity(config));
  Options options{.authority = authority, .user = UserOf(config)};
  if (authority.empty()) {
    ASSIGN_OR_RETURN(options.authority, DefaultAuthority(config));
  }
  RETURN_IF_ERROR(ReadFileOptions(config, options));
  RETURN_IF_ERROR(ReadNetworkOptions(config, options));
  ASSIGN_OR_RETURN(options.name_nodes, NameNodesOf(options.authority, config));
  return options;
}

bool Options::IsNamedBy(const std::string& other) const {
  if (other.empty() || other == authority) return true;
  const StatusOr<ServerName> address = ParseAddress(other, kDefaultPort);
  return address.ok() && std::ranges::count(name_nodes, *address) > 0;
}

}  // namespace kasatka::hdfs
