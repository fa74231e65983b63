#include "kasatka/client_options.h"

#include <ranges>

#include "base/bytes.h"
#include "base/text.h"
#include "model/address.h"

namespace kasatka::client {
namespace {

template <typename Number>
Status ReadNumber(const Config& config, std::string_view key, int64_t min, Number& field) {
  const auto found = config.find(key);
  if (found == config.end() || found->second.empty()) return {};
  const std::optional<int64_t> value = ParseInteger(found->second);
  if (!value || *value < min || *value > INT32_MAX) {
    return Error(Code::kInvalidArgument, "{} is '{}', but must be a whole number from {} to {}", key,
                 Printable(found->second), min, INT32_MAX);
  }
  field = Number(*value);
  return {};
}

StatusOr<std::vector<ServerName>> BootstrapServers(const Config& config, const Settings& settings) {
  const auto masters = config.find("hbase.masters");
  const bool from_quorum = masters == config.end() || masters->second.empty();
  const std::string_view addresses = from_quorum ? settings.zookeeper_quorum : masters->second;
  std::vector<ServerName> servers;
  for (const auto address : std::views::split(addresses, ',')) {
    StatusOr<ServerName> server = ParseAddress({address.begin(), address.end()}, settings.master_port);
    RETURN_IF_ERROR(server.status().WithContext(from_quorum ? "hbase.zookeeper.quorum" : "hbase.masters"));
    if (from_quorum) server->port = static_cast<uint16_t>(settings.master_port);  // Any port given is ZooKeeper's.
    servers.push_back(*std::move(server));
  }
  return servers;
}

}  // namespace

Status ClientOptions::Apply(const Config& config, const Settings& settings) {
  ASSIGN_OR_RETURN(bootstrap_servers, BootstrapServers(config, settings));
  if (const auto masters = config.find("hbase.masters"); masters == config.end() || masters->second.empty()) {
    ASSIGN_OR_RETURN(zookeeper_servers, ZooKeeperServers(settings));
    znode_parent = settings.znode_parent;
  }
  rpc_timeout = settings.rpc_timeout;
  RETURN_IF_ERROR(ReadNumber(config, "hbase.ipc.client.socket.timeout.connect", 1, connect_timeout));
  RETURN_IF_ERROR(ReadNumber(config, "hbase.client.operation.timeout", 1, operation_timeout));
  RETURN_IF_ERROR(ReadNumber(config, "hbase.client.retries.number", 0, max_retries));
  return ReadNumber(config, "hbase.client.pause", 1, first_pause);
}

}  // namespace kasatka::client
