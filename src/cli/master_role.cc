#include "base/logging.h"
#include "base/version.h"
#include "cli/gateways.h"
#include "cli/member.h"
#include "cli/process.h"
#include "cli/roles.h"
#include "master/master_service.h"
#include "master/roster.h"
#include "regionserver/admin_service.h"
#include "regionserver/client_service.h"
#include "regionserver/log_directories.h"
#include "regionserver/remote_master.h"

namespace kasatka {
namespace {

constexpr Milliseconds kLongestWaitForServers{4500};
constexpr Milliseconds kPollPeriod{100};

class MasterRole {
 public:
  MasterRole(Node& node, Gateways& gateways, Member& member)
      : node_(node),
        gateways_(gateways),
        member_(member),
        master_(node.runtime(),
                {member.name(), node.settings(), member.LeaseCheck(), node.settings().archive_grace, &node.access()}),
        monitor_(master_.catalog().host(), node.process()) {}

  ~MasterRole() {
    StopThreads();
    member_.StopWatching();
    node_.WithdrawServices();
  }

  Status Run() {
    Offer();
    ASSIGN_OR_RETURN(const std::optional<uint64_t> epoch, StandBy());
    if (!epoch) return {};
    RETURN_IF_ERROR(TakeOver(*epoch));
    while (!AwaitStop()) {
    }
    StopThreads();
    return master_.Stop().WithContext("the catalog was not flushed, so the next master will replay its log");
  }

 private:
  enum class Stage : uint8_t { kStandingBy, kOpening, kServingMeta, kActive };

  Gate From(Stage needed) {
    return [this, needed] {
      const Stage stage = stage_;
      if (stage >= needed) return member_.membership().lease().Check();
      return Error(Code::kUnavailable, "this master is {}",
                   stage == Stage::kStandingBy ? "standing by" : "taking over");
    };
  }

  void Offer() {
    const RegionFinder meta{master_.catalog().host(), std::bind_front(&MetaView::Contents, &master_.meta()), true};
    node_.Offer("ClientService", MakeClientService(meta).Behind(From(Stage::kServingMeta)));
    node_.Offer("AdminService",
                MakeMasterAdminService(master_, MakeAdminService(meta, monitor_)).Behind(From(Stage::kServingMeta)));
    const auto describe = [this](const ServerName& server, pb::ServerLoad& load) { roster_->Describe(server, load); };
    node_.Offer("MasterService",
                MakeMasterService(master_, {member_.View(), node_.web_port(), describe}).Behind(From(Stage::kActive)));
    node_.Offer(kMasterControlService, MakeMasterControlService(master_).Behind(From(Stage::kActive)));
    gateways_.Watch({.monitor = &monitor_,
                     .master = &master_,
                     .check_lease = member_.LeaseCheck(),
                     .check_ready = From(Stage::kActive)});
    node_.Serve(member_.View());
  }

  // Returns its epoch, or nothing if it is told to stop first.
  StatusOr<std::optional<uint64_t>> StandBy() {
    std::optional<uint64_t> epoch;
    for (bool is_first = true; is_first || !AwaitStop(); is_first = false) {
      RETURN_IF_ERROR(KeepTrying("stand for election", [&]() -> Status {
        ASSIGN_OR_RETURN(epoch, member_.membership().TryToLead());
        return {};
      }));
      if (epoch) break;
      if (!is_first) continue;
      LogInfo("Kasatka {} stands by as a master of {}", Version(), node_.settings().root_directory);
      PrintReady("standing by at " + member_.name().Address() + gateways_.ports());
    }
    return epoch;
  }

  Status TakeOver(uint64_t epoch) {
    stage_ = Stage::kOpening;
    LogInfo("taking over as the active master");
    Membership& membership = member_.membership();
    Roster& roster = roster_.emplace(master_, epoch, node_.authenticator().credentials());
    // A server joins before it makes its log. So one that has a log now, and is not listed after that, is dead.
    std::vector<ServerName> logs;
    RETURN_IF_ERROR(KeepTrying("list the logs", [&]() -> Status {
      ASSIGN_OR_RETURN(logs, ListLogs(master_.runtime().fs, kRegionLogs));
      return {};
    }));
    RETURN_IF_ERROR(KeepTrying("list the region servers", [&] {
      return membership.WatchRegionServers(std::bind_front(&Roster::Update, &roster));
    }));
    RETURN_IF_ERROR(KeepTrying("take over", [&] { return master_.Open(logs); }));
    stage_ = Stage::kServingMeta;
    RETURN_IF_ERROR(KeepTrying("tell clients of this master",
                               [&] { return membership.PublishCatalog(master_.catalog().State()->cluster_id); }));
    master_.catalog().WatchTables([&membership](const CatalogState& catalog) {
      TableStates states;
      for (const auto& [name, table] : catalog.tables) states.emplace(name.name(), table->visible_state());
      membership.PublishTables(std::move(states));
    });
    const Instant give_up_at = SystemClock().Now() + kLongestWaitForServers;
    do {
      roster.AdmitNew();
    } while (master_.AwaitsServers() && SystemClock().Now() < give_up_at && !AwaitStop(kPollPeriod));
    master_.Start(logs);
    stage_ = Stage::kActive;
    LogInfo("Kasatka {} is the active master of {}", Version(), node_.settings().root_directory);
    PrintReady("active master at " + member_.name().Address() + gateways_.ports());
    return {};
  }

  void StopThreads() {
    node_.StopTakingCalls();
    if (roster_) roster_->Cancel();
    gateways_.Stop();
    node_.StopThreads();
  }

  Node& node_;
  Gateways& gateways_;
  Member& member_;
  Master master_;
  Monitor monitor_;
  std::optional<Roster> roster_;
  std::atomic<Stage> stage_ = Stage::kStandingBy;
};

}  // namespace

Status RunMaster(const Node::Options& options) {
  Node node(options);
  RETURN_IF_ERROR(node.ListenForRpc(options.settings.master_port));
  ASSIGN_OR_RETURN(const auto gateways, Gateways::Listen(node, ServerKind::kMaster));
  ASSIGN_OR_RETURN(const auto member, Member::Join(node, Membership::Role::kMaster));
  return MasterRole(node, *gateways, *member).Run();
}

}  // namespace kasatka
