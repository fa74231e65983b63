#include "world.h"

#include <absl/cleanup/cleanup.h>

#include <array>

#include "base/checksum.h"
#include "base/logging.h"
#include "master/root_directory.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr size_t kNotesKept = 60;
constexpr Milliseconds kArchiveGrace{2'000};

Status CheckLease(const World::Process& process) {
  return process.has_lease ? Status() : Error(Code::kUnavailable, "{} has no lease", process.name);
}

// As over RPC: the callee answers only while its lease holds. A caller with none has been overtaken, or has died.
template <typename Call>
auto CallBetween(int& depth, const World::Process& from, const World::Process& to, const Call& call)
    -> decltype(call()) {
  RETURN_IF_ERROR(CheckLease(from));
  RETURN_IF_ERROR(CheckLease(to));
  ++depth;
  auto result = call();
  --depth;
  RETURN_IF_ERROR(CheckLease(to));
  return result;
}

}  // namespace

class World::WayToServer final : public RegionControl {
 public:
  WayToServer(World& world, Process& from, Process& to) : world_(world), from_(from), to_(to), server_(*to.server) {}

  const ServerName& name() const override { return server_.name(); }

  std::vector<Status> OpenRegions(std::span<const RegionAssignment> regions,
                                  std::span<const ServerName> logs) override {
    const auto outcomes = Call<StatusOr<std::vector<Status>>>([&] { return server_.OpenRegions(regions, logs); });
    return outcomes.ok() ? *outcomes : std::vector(regions.size(), outcomes.status());
  }
  Status CloseRegions(std::span<const RegionInfo> regions) override {
    return Call<Status>([&] { return server_.CloseRegions(regions); });
  }
  Status FlushRegion(const RegionInfo& region, std::span<const std::string> families) override {
    return Call<Status>([&] { return server_.FlushRegion(region, families); });
  }
  StatusOr<std::string> FlushAndList(const RegionInfo& region) override {
    return Call<StatusOr<std::string>>([&] { return server_.FlushAndList(region); });
  }
  StatusOr<std::string> PrepareSplit(const RegionInfo& region, const std::string& row) override {
    return Call<StatusOr<std::string>>([&] { return server_.PrepareSplit(region, row); });
  }
  StatusOr<std::vector<RegionLoad>> ReportLoads() override {
    return Call<StatusOr<std::vector<RegionLoad>>>([&] { return server_.Loads(); });
  }

 private:
  template <typename Result>
  Result Call(const std::function<Result()>& call) {
    return CallBetween(world_.calls_between_processes_, from_, to_, call);
  }

  World& world_;
  const Process& from_;
  const Process& to_;
  RegionServer& server_;
};

class World::WayToMaster final : public MasterControl {
 public:
  WayToMaster(World& world, Process& from) : world_(world), from_(from) {}

  void NoteRetiredFiles() override {}
  StatusOr<bool> AllowsSplits() override { return world_.master() != nullptr; }
  Status Split(const RegionInfo& region, const std::string& row) override {
    if (world_.master() == nullptr) return Error(Code::kUnavailable, "no master is active");
    world_.Note("an automatic split at " + row);
    return CallBetween(world_.calls_between_processes_, from_, *world_.master_,
                       [&] { return world_.master()->Split(region, row); });
  }

 private:
  World& world_;
  const Process& from_;
};

World::World(Random& dice, Settings settings, size_t servers, Sabotage sabotage, std::function<void()> meanwhile)
    : dice_(dice),
      settings_(std::move(settings)),
      server_count_(servers),
      sabotage_(sabotage),
      meanwhile_(std::move(meanwhile)) {}

void World::Note(std::string line) {
  LogInfo("{}", line);
  fingerprint_ = Crc32c(line, fingerprint_);
  last_notes_.push_back(std::move(line));
  if (last_notes_.size() > kNotesKept) last_notes_.pop_front();
}

bool World::Disarm() {
  for (Process& process : processes_) process.errors_to_come = 0;
  return std::exchange(armed_, std::nullopt).has_value();
}

Status World::BeforeCall(Process& process, std::string_view call, std::string_view path) {
  fingerprint_ = Crc32c(path, Crc32c(call, fingerprint_));
  if (process.is_running && armed_ && armed_->second-- == 0) {
    const Fault fault = std::exchange(armed_, std::nullopt)->first;
    constexpr std::array kNames{"a power cut", "a kill", "a pause", "disk errors"};
    Note(fmt::format("!! {} as {} would {} {}", kNames.at(static_cast<size_t>(fault)), process.name, call, path));
    Strike(fault, process);
  }
  if (!process.is_running) return Error(Code::kUnavailable, "{} is dead", process.name);
  if (process.errors_to_come == 0) return {};
  --process.errors_to_come;
  return Error(Code::kIoError, "the disk fails to {} {}", call, path);
}

void World::Strike(Fault fault, Process& process) {
  if (fault == Fault::kDiskErrors) {
    process.errors_to_come = 1 + static_cast<int>(dice_.Next() % 2 == 0 ? 0 : dice_.Next() % 12);
    return;
  }
  ++crashes_;
  process.has_lease = false;
  if (fault == Fault::kKill) process.is_running = false;
  if (fault == Fault::kPowerCut) {
    after_power_cut_ = disk_.AfterPowerLoss(dice_.Next());
    for (Process& each : processes_) each.is_running = each.has_lease = false;
  }
  // The others can go on meanwhile only if none of them is waiting for it, further up this one stack.
  if (fault == Fault::kPause && calls_between_processes_ == 0 && !supervising_) {
    ReplaceThoseGone();
    if (master_ != nullptr) master_->background.RunAll();
    meanwhile_();
    Note("!! " + process.name + " wakes");
  }
}

void World::Supervise() {
  if (after_power_cut_) {
    servers_.clear();
    master_ = nullptr;
    processes_.clear();
    disk_ = *std::exchange(after_power_cut_, std::nullopt);
  }
  ReplaceThoseGone();
}

void World::ReplaceThoseGone() {
  supervising_ = true;
  const absl::Cleanup done = [&] { supervising_ = false; };
  std::erase_if(servers_, [&](const auto& entry) {
    if (!entry.second->has_lease && master() != nullptr) master()->NoteDeath(entry.second->server->name());
    return !entry.second->has_lease;
  });
  for (uint16_t port = 1; port <= server_count_ && !after_power_cut_; ++port) {
    if (!servers_.contains(port) && dice_.Next() % 3 != 0) StartServer(port);
  }
  if (master() == nullptr && !after_power_cut_) StartMaster();
}

World::Process& World::NewProcess(std::string_view role, const ServerName& name) {
  Process& process = processes_.emplace_back();
  process.name = fmt::format("{} {}", role, name.ToString());
  process.disk = NewProcessDisk(disk_, sabotage_, std::bind_front(&World::BeforeCall, this, std::ref(process)));
  Note(process.name + " starts");
  return process;
}

Runtime World::RuntimeOf(Process& process) {
  Executor& one = process.background;
  return {*process.disk, clock_, dice_, one, one, one, one, one, one};
}

void World::StartServer(uint16_t port) {
  const ServerName name{"host", port, ++start_code_};
  Process& process = NewProcess("the server", name);
  process.way_to_master = std::make_shared<WayToMaster>(*this, process);
  process.server = std::make_shared<RegionServer>(
      RuntimeOf(process),
      RegionServer::Options{name, kRegionLogs, settings_, 64 * kMiB, nullptr, process.way_to_master.get()});
  servers_[port] = &process;
  if (!ClaimRootDirectory(*process.disk, dice_).ok() || !process.server->Start().ok()) {
    process.is_running = process.has_lease = false;
  }
  if (master() != nullptr) Introduce(process);
}

void World::Introduce(Process& server) {
  master_->master->servers().Add(std::make_shared<WayToServer>(*this, *master_, server));
  if (server.has_lease) master_->master->AdmitServer(server.server->name());
}

void World::StartMaster() {
  const ServerName name{"host", 0, ++start_code_};
  Process& process = NewProcess("the master", name);
  master_ = &process;
  process.master = std::make_unique<Master>(
      RuntimeOf(process), Master::Options{name, settings_, [&process] { return CheckLease(process); }, kArchiveGrace});
  const Status started = [&]() -> Status {
    RETURN_IF_ERROR(ClaimRootDirectory(*process.disk, dice_));
    ASSIGN_OR_RETURN(const std::vector<ServerName> logs, ListLogs(*process.disk, kRegionLogs));
    for (const auto& [port, server] : servers_) Introduce(*server);
    RETURN_IF_ERROR(process.master->Open(logs));
    process.master->Start(logs);
    return {};
  }();
  if (started.ok()) return;
  const bool by_fault = !process.has_lease || started.code() == Code::kIoError;
  if (!by_fault) throw Violation(fmt::format("the master cannot start: {}", started.message()));
  process.is_running = process.has_lease = false;
}

void World::Pass(Milliseconds duration) {
  clock_.Advance(duration);
  // More may start meanwhile.
  for (size_t i = 0; i < processes_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    Process& process = processes_[i];
    if (process.is_running) process.background.Advance(duration);
    if (!process.has_lease && dice_.Next() % 4 == 0) process.is_running = false;  // It learns that it has expired.
  }
}

void World::StopGracefully(Process& server) {
  if (master() != nullptr) std::ignore = master()->balancer().Leave(server.server->name());
  if (server.is_running) std::ignore = server.server->Stop();
  server.is_running = server.has_lease = false;
}

std::vector<World::Process*> World::servers() {
  std::vector<Process*> leased;
  for (const auto& [port, server] : servers_) {
    if (server->has_lease) leased.push_back(server);
  }
  return leased;
}

}  // namespace kasatka
