#include "fs/hdfs/data_nodes.h"

#include <array>

#include "base/logging.h"

namespace kasatka::hdfs {
namespace {

constexpr Milliseconds kProbePeriod{2'000};
constexpr Milliseconds kProbeTimeout{500};
constexpr std::chrono::minutes kRestAfterStall{1};  // One whose disk hangs would pass a probe.
constexpr std::chrono::minutes kForgetAfter{11};    // By then the NameNode knows.
constexpr std::chrono::seconds kWelcome{30};

Status ConnectBy(const wire::DatanodeId& id, bool host_name, Socket& socket, Instant deadline) {
  return socket.Connect(host_name ? id.host_name() : id.ip_addr(), id.xfer_port(), deadline);
}

}  // namespace

std::string NameOf(const wire::DatanodeInfo& node) {
  return fmt::format("the DataNode {}:{}", Printable(node.id().host_name()), node.id().xfer_port());
}

Status DataNodes::Connect(const wire::DatanodeInfo& node, Socket& socket) const {
  return ConnectBy(node.id(), options_.use_host_names, socket, clock_.Now() + options_.read_timeout);
}

bool DataNodes::IsLocal(const wire::DatanodeInfo& node) {
  const MutexLock lock(mu_);
  const auto [entry, is_new] = is_local_.try_emplace(node.id().ip_addr());
  if (is_new) entry->second = IsLocalAddress(entry->first);
  return entry->second;
}

void DataNodes::Suspect(const wire::DatanodeInfo& node, const Status& failure) {
  const Instant now = clock_.Now();
  const Failure entry{node, now, failure.code() == Code::kTimedOut ? now + kRestAfterStall : now};
  const MutexLock lock(mu_);
  if (suspects_.empty()) executor_.PostAfter(kProbePeriod, [this] { Probe(); });
  if (suspects_.insert_or_assign(node.id().datanode_uuid(), entry).second) {
    LogWarning("avoiding {}: {}", NameOf(node), failure.message());
  }
}

bool DataNodes::IsSuspect(const wire::DatanodeInfo& node) {
  const MutexLock lock(mu_);
  const auto found = suspects_.find(node.id().datanode_uuid());
  return found != suspects_.end() && found->second.node.id().xfer_port() == node.id().xfer_port();
}

std::vector<wire::DatanodeInfo> DataNodes::SuspectsSince(Instant time) {
  std::vector<wire::DatanodeInfo> nodes;
  const MutexLock lock(mu_);
  for (const auto& [uuid, failure] : suspects_) {
    if (failure.time >= time) nodes.push_back(failure.node);
  }
  return nodes;
}

bool DataNodes::OneCameBackLately() {
  const MutexLock lock(mu_);
  return clock_.Now() < welcome_until_;
}

void DataNodes::Probe() {
  const Instant now = clock_.Now();
  const MutexLock lock(mu_);
  std::map<std::string, Failure> cleared = suspects_;
  {
    const MutexUnlock unlock(mu_);
    std::erase_if(cleared, [&](const auto& entry) {
      const Failure& failure = entry.second;
      return now < failure.time + kForgetAfter && (now < failure.probe_from || !Answers(failure.node));
    });
  }
  for (const auto& [uuid, failure] : cleared) {
    if (suspects_.at(uuid).time != failure.time) continue;
    suspects_.erase(uuid);
    if (now < failure.time + kForgetAfter) welcome_until_ = now + kWelcome;
    LogInfo("no longer avoiding {}", NameOf(failure.node));
  }
  if (!suspects_.empty()) executor_.PostAfter(kProbePeriod, [this] { Probe(); });
}

// The kernel accepts connections even for a process that is frozen, but only a live one hangs up in return.
bool DataNodes::Answers(const wire::DatanodeInfo& node) const {
  const Instant deadline = clock_.Now() + kProbeTimeout;
  Socket socket(clock_);
  if (!ConnectBy(node.id(), options_.use_host_names, socket, deadline).ok()) return false;
  socket.EndWriting();
  std::array<char, 1> nothing;
  return socket.Read(nothing, deadline).code() == Code::kUnavailable;
}

}  // namespace kasatka::hdfs
