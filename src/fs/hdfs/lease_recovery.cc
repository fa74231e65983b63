#include "fs/hdfs/lease_recovery.h"

#include "fs/hdfs/backoff.h"

namespace kasatka::hdfs {
namespace {

constexpr Milliseconds kPatience{8'000};
constexpr Milliseconds kPollPeriod{10};
constexpr Milliseconds kBackgroundPollPeriod{1'000};

// Asking again may undo a recovery that is under way, but a NameNode that restarts forgets those that it began.
constexpr Milliseconds kRestartAfter{15'000};

}  // namespace

StatusOr<bool> LeaseRecovery::Advance(const std::string& path) {
  if (StartedLately(path)) {
    wire::IsFileClosedRequest request;
    request.set_src(path);
    wire::IsFileClosedResponse closed;
    RETURN_IF_ERROR(name_node_.Call("isFileClosed", request, &closed));
    const MutexLock lock(mu_);
    if (closed.result()) started_.erase(path);
    return !closed.result();
  }
  wire::RecoverLeaseRequest request;
  request.set_src(path);
  request.set_client_name(client_name_);
  wire::RecoverLeaseResponse closed;
  RETURN_IF_ERROR(name_node_.Call("recoverLease", request, &closed));
  const MutexLock lock(mu_);
  if (!closed.result()) started_[path] = clock_.Now();
  return !closed.result();
}

bool LeaseRecovery::StartedLately(const std::string& path) {
  const Instant limit = clock_.Now() - kRestartAfter;
  const MutexLock lock(mu_);
  std::erase_if(started_, [&](const auto& entry) { return entry.second < limit; });
  return started_.contains(path);
}

Status LeaseRecovery::Await(const std::string& path) {
  Backoff backoff(clock_, kPatience, kPollPeriod);
  do {
    ASSIGN_OR_RETURN(const bool open, Advance(path));
    if (!open) return {};
  } while (backoff.Pause());
  return Error(Code::kUnavailable, "HDFS has not yet recovered its lease");
}

void LeaseRecovery::RunInBackground(const std::string& path, Milliseconds delay) {
  executor_.PostAfter(delay, [this, path] {
    const StatusOr<bool> open = Advance(path);
    if (open.ok() ? *open : open.status().code() == Code::kUnavailable) RunInBackground(path, kBackgroundPollPeriod);
  });
}

}  // namespace kasatka::hdfs
