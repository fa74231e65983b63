#include <filesystem>

#include "cli/command.h"
#include "cli/member.h"
#include "cli/process.h"
#include "client/cluster.h"
#include "master/repair.h"
#include "proto/control.pb.h"
#include "regionserver/log_directories.h"
#include "tools/compare/compare.h"
#include "tools/compare/other_cluster.h"

namespace kasatka {
namespace {

constexpr int kCouldNotCheck = 2;

StatusOr<int> Check(const CommonOptions& common) {
  client::ClientOptions options{.max_retries = kRetriesOfCommands};
  RETURN_IF_ERROR(options.Apply(common.config, common.settings));
  options.rpc_timeout = options.operation_timeout;  // It opens every file.
  pb::CheckResponse found;
  RETURN_IF_ERROR(client::Cluster(std::move(options)).CallMaster("KasatkaCheck", pb::EmptyMsg(), found));
  for (const std::string& problem : found.problems()) fmt::print("{}\n", problem);
  fmt::print("tables: {}, regions: {}, files: {}, problems: {}\n", found.tables(), found.regions(), found.files(),
             found.problems_size());
  return found.problems().empty() ? 0 : kFoundProblems;
}

StatusOr<int> Compare(const CommonOptions& common, const std::string& other_cluster, const compare::Options& options) {
  client::ClientOptions here;
  RETURN_IF_ERROR(here.Apply(common.config, common.settings));
  ASSIGN_OR_RETURN(client::ClientOptions there, compare::OptionsOfOtherCluster(other_cluster, common.config));
  ASSIGN_OR_RETURN(const bool is_same, compare::CompareTables(options, std::move(here), std::move(there)));
  return is_same ? 0 : kFoundProblems;
}

// It takes the active master's place, so that none can start meanwhile.
StatusOr<std::unique_ptr<Member>> TakeOverStoppedCluster(Node& node) {
  ASSIGN_OR_RETURN(std::unique_ptr<Member> member, Member::Join(node, Membership::Role::kMaster, Guarding::kAsFound));
  ASSIGN_OR_RETURN(const std::optional<uint64_t> epoch, member->membership().TryToLead());
  if (!epoch) return Error(Code::kInvalidArgument, "a master is active; stop every server first");
  const auto running = std::make_shared<std::atomic<size_t>>();
  RETURN_IF_ERROR(member->membership().WatchRegionServers([running](auto servers) { *running = servers.size(); }));
  if (*running == 0) return member;
  return Error(Code::kInvalidArgument, "{} region servers are running; stop every server first", running->load());
}

StatusOr<int> Repair(const CommonOptions& common, const CheckOptions& options) {
  if (options.data.empty() == common.settings.root_directory.empty()) {
    return Error(Code::kInvalidArgument, "--repair needs either --data DIR, or a cluster's hbase.rootdir");
  }
  BecomeServerProcess(options.argv);
  // It neither serves nor calls, so it needs no certificate or keytab.
  ASSIGN_OR_RETURN(const SecuritySettings security, SecuritySettings::Parse(common.config));
  const auto authenticator = std::make_shared<Authenticator>();
  RETURN_IF_ERROR(authenticator->Open({common.config, {.root_mode = security.root_mode}}));
  Node node({.config = common.config,
             .settings = common.settings,
             .advertised = {.host = HostName()},
             .authenticator = authenticator});
  std::unique_ptr<Member> member;
  if (options.data.empty()) {
    ASSIGN_OR_RETURN(member, TakeOverStoppedCluster(node));
  } else {
    if (!std::filesystem::exists(options.data))
      return Error(Code::kInvalidArgument, "there is no folder {}", Printable(options.data));
    RETURN_IF_ERROR(node.LockLocalRoot(options.data));
  }
  ServerName name = node.options().advertised;
  ASSIGN_OR_RETURN(name.start_code, NextStartCode(node.runtime().fs, SystemClock().WallMillis()));
  const Gate check_lease = member ? member->LeaseCheck() : [] { return Status(); };
  ASSIGN_OR_RETURN(const auto notes, RepairCatalog(node.runtime(), name, check_lease, [&] { node.StopThreads(); }));
  for (const std::string& note : notes) fmt::print("{}\n", note);
  return 0;
}

}  // namespace

int ExitStatusOfCheck(const StatusOr<int>& outcome) {
  if (outcome.ok()) return *outcome;
  ExitStatusOf(outcome.status());
  return kCouldNotCheck;
}

int RunCheck(const CommonOptions& common, const CheckOptions& options) {
  return ExitStatusOfCheck(options.repair ? Repair(common, options) : Check(common));
}

int RunCompare(const CommonOptions& common, const std::string& other_cluster, const compare::Options& options) {
  return ExitStatusOfCheck(Compare(common, other_cluster, options));
}

}  // namespace kasatka
