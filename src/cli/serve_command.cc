#include <sched.h>
#include <sys/resource.h>

#include <csignal>

#include "base/logging.h"
#include "base/machine.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/standalone.h"
#include "model/split_rules.h"

namespace kasatka {
namespace {

constexpr int64_t kMinMemoryBytes = 64 * kMiB;  // The program and its allocator take nearly half of this.

StatusOr<ServerName> AdvertisedName(const ServeOptions& options, const Settings& settings) {
  ASSIGN_OR_RETURN(const bool loopback, IsLoopback(options.bind));
  if (!loopback && !options.insecure) {
    return Error(Code::kInvalidArgument,
                 "--bind {} lets anyone who can reach it read and drop every table; add --insecure to allow that",
                 options.bind);
  }
  ServerName name{.host = options.advertise, .port = static_cast<uint16_t>(settings.region_server_port)};
  if (const size_t colon = name.host.rfind(':'); colon != std::string::npos) {
    const int64_t port = ParseInteger(name.host.substr(colon + 1)).value_or(0);
    name.port = port > 0 && port <= UINT16_MAX ? static_cast<uint16_t>(port) : 0;
    name.host.resize(colon);
  }
  if (name.port == 0 || name.host.find_first_of(",/ ") != std::string::npos) {
    return Error(Code::kInvalidArgument, "--advertise '{}' is not HOST or HOST:PORT", Printable(options.advertise));
  }
  if (name.host.empty()) {
    name.host = options.bind == "127.0.0.1" ? "localhost" : options.bind;
    if (options.bind == "0.0.0.0" || options.bind == "::") name.host = HostName();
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

// Every store file is held open.
void RaiseFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// A thread of ours that wakes while every core is busy waits its turn, and then finds several requests or writes to
// deal with at once. With a core free it runs at once. Threads inherit this.
void StopPreempting() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
}

// Before any thread starts, so that all inherit it.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

Status Serve(const Settings& settings, const ServeOptions& options) {
  if (options.data.empty() || options.data.starts_with('-')) {
    return Error(Code::kInvalidArgument, "--data DIR is required: the folder to serve");
  }
  RETURN_IF_ERROR(SplitRules::Parse(settings).status());  // Else every table would fail to open.
  ASSIGN_OR_RETURN(const ServerName name, AdvertisedName(options, settings));
  ASSIGN_OR_RETURN(const int64_t memory_bytes, MemoryBytes(options.memory));
  RaiseFileLimit();
  StopPreempting();
  const sigset_t stop_signals = BlockStopSignals();

  Standalone server({settings, options.data, options.bind, name, memory_bytes});
  RETURN_IF_ERROR(server.Start());
  LogInfo("Kasatka {} serves {} with {} of memory", Version(), options.data, FormatByteSize(memory_bytes));
  fmt::print("ready: ZooKeeper quorum {}:{}, RPC {}\n", name.host, settings.discovery_port, name.Address());
  std::fflush(stdout);

  int signal = 0;
  sigwait(&stop_signals, &signal);
  LogInfo("stopping");
  RETURN_IF_ERROR(server.Stop().WithContext("not everything was flushed, so the next start will replay the log"));
  LogInfo("stopped");
  return {};
}

}  // namespace

int RunServe(const CommonOptions& common, const ServeOptions& options) {
  for (const std::string& sentence : DescribeUnknownKeys(common.config)) LogWarning("{}", sentence);
  return ExitStatusOf(Serve(common.settings, options));
}

}  // namespace kasatka
