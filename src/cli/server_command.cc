#include "base/logging.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/process.h"
#include "cli/roles.h"
#include "cli/security_setup.h"
#include "cli/throwaway.h"
#include "model/address.h"
#include "model/split_rules.h"

namespace kasatka {
namespace {

constexpr int64_t kMinMemoryBytes = 64 * kMiB;  // The program and its allocator take nearly half of this.

StatusOr<ServerName> AdvertisedName(const ServerOptions& options, int64_t default_port) {
  if (options.advertise.empty()) {
    std::string host = options.bind == "127.0.0.1" ? "localhost" : options.bind;
    if (options.bind == "0.0.0.0" || options.bind == "::") host = HostName();
    return ServerName{.host = std::move(host), .port = static_cast<uint16_t>(default_port)};
  }
  StatusOr<ServerName> name = ParseAddress(options.advertise, default_port);
  if (!name.ok() ||
      name->host.find_first_of(options.advertise.starts_with('[') ? ",/ " : ",/ :") != std::string::npos) {
    return Error(Code::kInvalidArgument, "--advertise '{}' is not HOST or HOST:PORT; an IPv6 address goes in brackets",
                 Printable(options.advertise));
  }
  return name;
}

StatusOr<int64_t> MemoryBytes(const std::string& flag) {
  if (flag.empty()) return std::max(AvailableMemoryBytes() / 4, kMinMemoryBytes);
  const int64_t bytes = ParseByteSize(flag).value_or(0);
  if (bytes >= kMinMemoryBytes && bytes <= AvailableMemoryBytes()) return bytes;
  return Error(Code::kInvalidArgument,
               "--memory is '{}', but must be a size of at least {} and at most the {} that there is, such as 512M",
               Printable(flag), FormatByteSize(kMinMemoryBytes), FormatByteSize(AvailableMemoryBytes()));
}

Status Run(ServerKind kind, const CommonOptions& common, const ServerOptions& options) {
  const Settings& settings = common.settings;
  if (kind == ServerKind::kStandalone && (options.data.empty() || options.data.starts_with('-'))) {
    return Error(Code::kInvalidArgument, "--data DIR is required: the folder to serve. For tests there is --throwaway");
  }
  if (options.data.contains("://")) {
    return Error(Code::kInvalidArgument,
                 "--data is a folder of the local disk, not a URL; HDFS needs kasatka master and kasatka regionserver");
  }
  RETURN_IF_ERROR(SplitRules::Parse(settings).status());  // Else every table would fail to open.
  Node::Options node{.config = common.config, .settings = settings, .bind = options.bind};
  const int64_t port = kind == ServerKind::kMaster ? settings.master_port : settings.region_server_port;
  ASSIGN_OR_RETURN(node.advertised, AdvertisedName(options, port));
  ASSIGN_OR_RETURN(node.memory_bytes, MemoryBytes(options.memory));
  ASSIGN_OR_RETURN(node.authenticator, SetUpSecurity(kind, common.config, options, node.advertised.host));

  if (kind == ServerKind::kStandalone) RETURN_IF_ERROR(RunStandalone(node, options.data));
  if (kind == ServerKind::kMaster) RETURN_IF_ERROR(RunMaster(node));
  if (kind == ServerKind::kRegionServer) RETURN_IF_ERROR(RunRegionServer(node));
  LogInfo("stopped");
  return {};
}

Status RunThrowaway(CommonOptions common, ServerOptions options) {
  if (!options.data.empty() || common.port_offset != 0) {
    return Error(Code::kInvalidArgument, "--throwaway chooses the folder and the ports; leave out {}",
                 options.data.empty() ? "--port-offset" : "--data");
  }
  RETURN_IF_ERROR(StopWithParent());
  ASSIGN_OR_RETURN(const std::unique_ptr<Throwaway> throwaway, Throwaway::Prepare(common.config));
  ASSIGN_OR_RETURN(common.settings, Settings::Parse(common.config, 0));
  options.data = throwaway->folder();
  return Run(ServerKind::kStandalone, common, options);
}

}  // namespace

int RunServer(ServerKind kind, const CommonOptions& common, const ServerOptions& options) {
  for (const std::string& sentence : DescribeUnknownKeys(common.config)) LogWarning("{}", sentence);
  if (kind == ServerKind::kStandalone && !common.settings.root_directory.empty()) {
    LogWarning("hbase.rootdir is for clusters, and is ignored; the data is in {}",
               options.throwaway ? "a temporary folder" : Printable(options.data));
  }
  BecomeServerProcess(options.argv);
  return ExitStatusOf(options.throwaway ? RunThrowaway(common, options) : Run(kind, common, options));
}

}  // namespace kasatka
