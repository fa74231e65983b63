#include "master/failover.h"

#include <algorithm>

#include "base/logging.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr Milliseconds kFirstRetry{500};
constexpr Milliseconds kLastRetry{10'000};
constexpr Milliseconds kLastRetryInOutage{2'000};
constexpr Milliseconds kFlushDelay{2'000};  // Clients that have waited for the regions go first.

}  // namespace

Failover::Failover(const Runtime& runtime, Catalog& catalog, const Servers& servers, Assigner& assigner)
    : runtime_(runtime),
      catalog_(catalog),
      servers_(servers),
      assigner_(assigner),
      opening_(runtime.helpers, [this] { return OpenRegions(); }),
      retiring_(runtime.helpers, [this] { return RetireLogs(); }) {}

void Failover::Start(std::span<const ServerName> logs) {
  const MutexLock lock(mu_);
  started_ = true;
  for (const ServerName& server : logs) {
    if (!servers_.Find(server)) dead_.insert(server);
  }
  retiring_.RunWithin({});
}

// Each death has a thread, so that one slow recovery of a lease holds up no other.
void Failover::AfterDeath(const ServerName& server) {
  {
    const MutexLock lock(mu_);
    dead_.insert(server);
  }
  runtime_.helpers.Post([this, server] {
    const Status status = assigner_.Recover([&](const Placement& placement) { return placement.server == server; });
    if (status.ok()) LogInfo("no region waits for {} any more", server.ToString());
    opening_.RunWithin({});  // Also for those that another thread took on, and failed to open.
    retiring_.RunWithin(kFlushDelay);
  });
}

std::optional<Milliseconds> Failover::OpenRegions() {
  const Status status = assigner_.Recover();
  if (status.ok()) {
    retry_delay_ = {};
    retiring_.RunWithin(kFlushDelay);
    return std::nullopt;
  }
  retry_delay_ =
      std::clamp(2 * retry_delay_, kFirstRetry, status.code() == Code::kUnavailable ? kLastRetryInOutage : kLastRetry);
  LogError("{}; trying again in {} ms", status.message(), retry_delay_.count());
  return retry_delay_;
}

std::optional<Milliseconds> Failover::RetireLogs() {
  if (const MutexLock lock(mu_); !started_ || dead_.empty()) return std::nullopt;
  Status status = assigner_.FlushReplayed();
  status.Update(RetireLogsNotInUse());
  if (!status.ok()) LogWarning("cannot yet remove a dead server's log: {}", status.message());
  const MutexLock lock(mu_);
  return dead_.empty() ? std::nullopt : std::optional(kLastRetry);
}

Status Failover::RetireLogsNotInUse() {
  std::set<ServerName> dead;
  {
    const MutexLock lock(mu_);
    dead = dead_;
  }
  for (const ServerName& server : assigner_.LogsInUse()) dead.erase(server);
  RETURN_IF_ERROR(catalog_.AwaitDurable());
  for (const ServerName& server : dead) {
    // Either may be its name. This also fences a server that had no region.
    for (const std::string& path : {LogPath(kRegionLogs, server), FencedLogPath(kRegionLogs, server)}) {
      RETURN_IF_ERROR(catalog_.staging().Discard(path));
    }
    LogInfo("removed the log of {}, which no region needs any more", server.ToString());
    const MutexLock lock(mu_);
    dead_.erase(server);
  }
  return {};
}

}  // namespace kasatka
