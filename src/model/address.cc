#include "model/address.h"

#include <absl/strings/ascii.h>

#include "base/bytes.h"
#include "base/text.h"

namespace kasatka {

StatusOr<ServerName> ParseAddress(std::string_view text, int64_t default_port) {
  std::string host(text);
  absl::StripAsciiWhitespace(&host);
  int64_t port = default_port;
  if (const size_t colon = host.rfind(':'); colon != std::string::npos && !host.ends_with(']')) {
    port = ParseInteger(host.substr(colon + 1)).value_or(0);
    host.resize(colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || host != Printable(host) || port < 1 || port > UINT16_MAX) {
    return Error(Code::kInvalidArgument, "'{}' is neither HOST nor HOST:PORT", Printable(text));
  }
  return ServerName{.host = std::move(host), .port = static_cast<uint16_t>(port)};
}

StatusOr<std::string> ZooKeeperServers(const Settings& settings) {
  std::string servers;
  for (const std::string_view text : SplitAndTrim(settings.zookeeper_quorum, ',')) {
    const StatusOr<ServerName> server = ParseAddress(text, settings.discovery_port);
    RETURN_IF_ERROR(server.status().WithContext("hbase.zookeeper.quorum"));
    servers += (servers.empty() ? "" : ",") + server->Address();
  }
  return servers;
}

}  // namespace kasatka
