#include "coordination/membership.h"

#include <algorithm>

#include "base/logging.h"

namespace kasatka {
namespace {

constexpr Milliseconds kRetryDelay{200};

// ZooKeeper's leader may hear of a renewal late or never, if the server that took it fails. It has then heard of the
// one before, so a lease ends two renewals short of the session.
constexpr int kRenewalsPerTimeout = 6;
constexpr int kRenewalsPerLease = kRenewalsPerTimeout - 2;

// An ensemble that has lost its data refuses an old session without ever saying that it has expired.
constexpr Milliseconds kLongestSilence{60'000};

}  // namespace

Membership::Membership(const Clock& clock, Executor& executor, Options options)
    : clock_(clock),
      options_(std::move(options)),
      lease_(clock),
      renewing_(executor, [this] { return KeepLease(); }),
      refreshing_(executor, [this] {
        const bool done = Refresh().ok() && (OwnZnode().empty() || tables_.Update(*session_, options_.znodes).ok());
        return done ? std::nullopt : std::optional(kRetryDelay);
      }) {}

Status Membership::Join(Role role, const ServerName& name,
                        const std::function<Status(ZooKeeper&, const Znodes&)>& first) {
  if (!session_) {
    name_ = name;
    ASSIGN_OR_RETURN(session_, ZooKeeper::Connect(
                                   options_.servers, options_.session_timeout, [this] { refreshing_.RunWithin({}); },
                                   std::bind_front(&Membership::End, this)));
  }
  RETURN_IF_ERROR(first(*session_, options_.znodes));
  const bool is_master = role == Role::kMaster;
  const std::string path = is_master ? options_.znodes.BackupMaster(name) : options_.znodes.RegionServer(name);
  const auto claimed =
      session_->Claim(path, (is_master ? Znodes::MasterData : Znodes::RegionServerData)(name, options_.web_port));
  RETURN_IF_ERROR(claimed.status());
  if (!*claimed) return Error(Code::kInvalidArgument, "another server is called {}", name.ToString());
  {
    const MutexLock lock(mu_);
    own_znode_ = path;
  }
  RETURN_IF_ERROR(Renew());
  RETURN_IF_ERROR(Refresh());
  if (session_->session_timeout() != options_.session_timeout) {
    LogWarning("ZooKeeper has made the session timeout {} ms, not {}; see its minSessionTimeout and maxSessionTimeout",
               session_->session_timeout().count(), options_.session_timeout.count());
  }
  renewing_.RunWithin({});
  return {};
}

StatusOr<std::optional<uint64_t>> Membership::TryToLead() {
  ASSIGN_OR_RETURN(const std::optional<uint64_t> epoch,
                   session_->Claim(options_.znodes.Master(), Znodes::MasterData(name_, options_.web_port)));
  if (!epoch) return epoch;
  {
    const MutexLock no_refresh(refresh_mu_);  // One under way may have seen the last master.
    const MutexLock lock(mu_);
    own_znode_ = options_.znodes.Master();
  }
  RETURN_IF_ERROR(session_->Remove(options_.znodes.BackupMaster(name_)));
  RETURN_IF_ERROR(Refresh());
  return epoch;
}

Status Membership::PublishCatalog(const std::string& cluster_id) {
  RETURN_IF_ERROR(options_.znodes.PublishCatalog(*session_, name_, cluster_id));
  return Refresh();
}

void Membership::PublishTables(TableStates states) {
  tables_.Want(std::move(states));
  if (!tables_.Update(*session_, options_.znodes).ok()) refreshing_.RunWithin(kRetryDelay);
}

Status Membership::WatchRegionServers(RegionServersWatcher watcher) {
  RETURN_IF_ERROR(session_->Confirm(OwnZnode()));  // After which our server of the ensemble lags behind no other.
  {
    const MutexLock lock(refresh_mu_);
    watcher_ = std::move(watcher);
  }
  return Refresh();
}

ClusterView Membership::View() const {
  const MutexLock lock(mu_);
  return view_;
}

Status Membership::Renew() {
  const Milliseconds sent_at = clock_.Uptime();
  const std::string path = OwnZnode();
  const Status status = session_->Confirm(path);
  if (path != OwnZnode()) return Renew();
  RETURN_IF_ERROR(status);
  renewed_at_ = sent_at;
  lease_.ExtendTo(sent_at + (session_->session_timeout() * kRenewalsPerLease / kRenewalsPerTimeout));
  return {};
}

std::optional<Milliseconds> Membership::KeepLease() {
  const Status status = Renew();
  if (status.ok() != std::exchange(in_touch_, status.ok())) {
    status.ok() ? LogInfo("ZooKeeper is back") : LogWarning("{}; requests are refused without it", status.message());
  }
  if (status.ok()) return session_->session_timeout() / kRenewalsPerTimeout;
  const bool may_last = clock_.Uptime() - renewed_at_ < session_->session_timeout() + kLongestSilence;
  if (status.code() == Code::kUnavailable && may_last) return kRetryDelay;
  End(status);
  return std::nullopt;
}

void Membership::End(const Status& why) {
  lease_.End();
  options_.on_end(why);
}

std::string Membership::OwnZnode() const {
  const MutexLock lock(mu_);
  return own_znode_;
}

StatusOr<std::vector<ServerName>> Membership::ServersUnder(const std::string& path) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, session_->Children(path));
  std::vector<ServerName> servers;
  for (const std::string& name : names) {
    if (std::optional<ServerName> server = ServerName::Parse(name)) servers.push_back(*std::move(server));
  }
  std::ranges::sort(servers);
  return servers;
}

Status Membership::Refresh() {
  const MutexLock refreshing(refresh_mu_);
  const Znodes& znodes = options_.znodes;
  if (OwnZnode().empty()) return {};
  // Only the active master watches these, or each change would have every server list every other.
  if (watcher_) {
    ASSIGN_OR_RETURN(const std::vector<ServerName> region_servers, ServersUnder(znodes.RegionServers()));
    watcher_(region_servers);
  }
  ClusterView view;
  ASSIGN_OR_RETURN(const std::optional<std::string> master, session_->Read(znodes.Master()));
  ASSIGN_OR_RETURN(const std::optional<std::string> cluster_id, session_->Read(znodes.ClusterId()));
  ASSIGN_OR_RETURN(view.backup_masters, ServersUnder(znodes.BackupMasters()));
  view.master = Znodes::ParseMaster(master.value_or(""));
  view.cluster_id = Znodes::ParseClusterId(cluster_id.value_or(""));
  std::erase(view.backup_masters, view.master);
  if (OwnZnode() == znodes.Master() && view.master != name_) {
    End(Error(Code::kBadConnection, "{} is no longer this master's", znodes.Master()));
  }
  {
    const MutexLock lock(mu_);
    view_ = std::move(view);
  }
  options_.on_view_change();
  return {};
}

}  // namespace kasatka
