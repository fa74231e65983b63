#include "cli/gateways.h"

#include "base/logging.h"
#include "http/browser_guard.h"
#include "security/authenticator.h"

namespace kasatka {

StatusOr<std::unique_ptr<Gateways>> Gateways::Listen(Node& node, ServerKind kind) {
  const Settings& settings = node.settings();
  ASSIGN_OR_RETURN(auto backend, gateway::Backend::Open({.config = node.options().config,
                                                         .settings = settings,
                                                         .memory_bytes = node.options().memory_bytes,
                                                         .server = node.rpc(),
                                                         .name = node.options().advertised,
                                                         .workers = node.gateway_workers(),
                                                         .chores = node.chores(),
                                                         .clock = SystemClock(),
                                                         .random = node.random()}));
  std::unique_ptr<Gateways> gateways(new Gateways(std::move(backend)));
  const http::BrowserGuard guard(
      fmt::format("{},{},{}", node.options().advertised.host, HostName(), settings.http_hosts));
  if (kind != ServerKind::kMaster) RETURN_IF_ERROR(gateways->OpenForPrograms(node, guard));
  RETURN_IF_ERROR(gateways->OpenWeb(node, kind, guard));
  return gateways;
}

std::optional<http::Gatekeeper> Gateways::GatekeeperOf(Port port) const {
  const gateway::Backend::Options& options = backend_->options();
  if (!options.server.access.is_watching()) return std::nullopt;
  return http::Gatekeeper(options.server.authenticator, cookies_, options.clock, options.workers, NameOf(port));
}

Status Gateways::OpenForPrograms(Node& node, const http::BrowserGuard& guard) {
  const Settings& settings = node.settings();
  if (settings.thrift_enabled) {
    RETURN_IF_ERROR(OpenThrift(node, Port::kThrift, "hbase.regionserver.thrift.port", settings.thrift_port, guard));
  }
  if (settings.thrift2_enabled) {
    RETURN_IF_ERROR(OpenThrift(node, Port::kThrift2, "kasatka.thrift2.port", settings.thrift2_port, guard));
  }
  if (!settings.rest_enabled) return {};
  rest_ = std::make_unique<rest::Service>(*backend_, guard, GatekeeperOf(Port::kRest));
  return Open(node, Port::kRest, "hbase.rest.port", settings.rest_port,
              {node.signposts().WithoutThrift(Port::kRest, rest_->http())});
}

Status Gateways::OpenWeb(Node& node, ServerKind kind, const http::BrowserGuard& guard) {
  constexpr std::array kRoles{"standalone", "master", "regionserver"};
  const bool has_master = kind != ServerKind::kRegionServer;
  const std::string_view key = has_master ? "hbase.master.info.port" : "hbase.regionserver.info.port";
  const int64_t number = has_master ? node.settings().master_web_port : node.settings().region_server_web_port;
  if (number == 0) LogWarning("the web UI is off: {} is 0, and must name a port", key);
  if (number <= 0) return {};
  web_ = std::make_unique<web::Service>(*backend_, node.admin_workers(), guard, GatekeeperOf(Port::kWeb),
                                        kRoles[std::to_underlying(kind)]);
  return Open(node, Port::kWeb, key, number, {node.signposts().WithoutThrift(Port::kWeb, web_->http())});
}

Status Gateways::OpenThrift(Node& node, Port port, std::string_view port_key, int64_t number,
                            const http::BrowserGuard& guard) {
  thrift::Server& server =
      thrift_.emplace_back(port == Port::kThrift ? thrift::Version::kOne : thrift::Version::kTwo, *backend_, guard,
                           GatekeeperOf(port), std::bind_front(&Signposts::TextAt, &node.signposts(), port));
  return Open(node, port, port_key, number,
              {std::bind_front(&thrift::Server::NewConversation, &server),
               std::bind_front(&thrift::Server::NewHttpConversation, &server)});
}

Status Gateways::Open(Node& node, Port port, std::string_view port_key, int64_t number, Reception reception) {
  const std::string_view name = NameOf(port);
  Status listening = node.Listen(port, number, std::move(reception));
  if (listening.ok()) {
    const bool has_tls = node.rpc().authenticator.tls().Offers(TlsPolicy::Door::kWeb);
    std::string host = node.options().advertised.host;
    if (host.contains(':')) host = fmt::format("[{}]", host);
    ports_ += port == Port::kWeb ? fmt::format(", web {}://{}:{}/", has_tls ? "https" : "http", host, number)
                                 : fmt::format(", {} {}", name, number);
  }
  if (listening.ok() || node.options().config.contains(port_key)) return listening;
  LogWarning("{} is off: {}, or set {}", name, listening.message(), port_key);
  return {};
}

}  // namespace kasatka
