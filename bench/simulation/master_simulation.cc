// The real master and its catalog, on a disk in memory, with region servers that only remember what they were given.
// Arguments: the numbers of servers, regions and tables. Prints each step and its seconds, with a tab between;
// then "done".

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <map>

#include "base/logging.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "fs/files.h"
#include "fs/mem_file_system.h"
#include "master/master.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr size_t kFailures = 10;

void Require(const Status& status) {
  if (!status.ok()) LogError("{}", status.message());
  KASATKA_CHECK(status.ok());
}

class SimulatedServer final : public RegionControl {
 public:
  explicit SimulatedServer(ServerName name) : name_(std::move(name)) {}

  const ServerName& name() const override { return name_; }

  std::vector<Status> OpenRegions(std::span<const RegionAssignment> regions, std::span<const ServerName>) override {
    const MutexLock lock(mu_);
    for (const RegionAssignment& one : regions) regions_[one.region.encoded_name()] = one.region;
    return std::vector<Status>(regions.size());
  }

  Status CloseRegions(std::span<const RegionInfo> regions) override {
    const MutexLock lock(mu_);
    for (const RegionInfo& region : regions) regions_.erase(region.encoded_name());
    return {};
  }

  Status FlushRegion(const RegionInfo&, std::span<const std::string>) override { return {}; }
  StatusOr<std::string> FlushAndList(const RegionInfo&) override { return Manifest().Encode(); }
  StatusOr<std::string> PrepareSplit(const RegionInfo&, const std::string& row) override { return row; }

  StatusOr<std::vector<RegionLoad>> ReportLoads() override {
    std::vector<RegionLoad> loads;
    const MutexLock lock(mu_);
    for (const auto& [name, region] : regions_) loads.push_back({.region = region});
    return loads;
  }

 private:
  const ServerName name_;
  Mutex mu_;
  std::map<std::string, RegionInfo> regions_ GUARDED_BY(mu_);
};

// The master's own timers would do the steps' work for them, so they never fire.
class WithoutTimers final : public Executor {
 public:
  void Post(Task task) override { threads.Post(std::move(task)); }
  void PostAfter(Milliseconds /*delay*/, Task /*task*/) override {}

  ThreadPool threads{"simulation", 64};
};

class Simulation {
 public:
  Simulation(size_t servers, size_t regions, size_t tables) : regions_(regions), tables_(tables) {
    for (size_t i = 0; i < servers; ++i) AddServer(i);
  }
  ~Simulation() { executors_.back().threads.Stop(); }

  void Run() {
    StartMaster();
    Time("Create and assign", [&] { CreateTables(); });
    Time("Build hbase:meta", [&] { Require(master_->meta().Contents(Blocking::kAllowed).status()); });
    Time("Absorb 10 failures", [&] { FailServers(); });
    Time("Give them their regions back", [&] {
      for (size_t i = 0; i < kFailures; ++i) AddServer(i);
      Require(master_->balancer().Balance(false).status());
    });
    Time("Run the balancer", [&] { Require(master_->balancer().Balance(false).status()); });
    Time("Split a region", [&] {
      const RegionInfo region = master_->catalog().State()->tables.begin()->second->regions.front().info;
      Require(master_->regions().Split(region.name(), "0"));
      ++regions_;
    });
    executors_.back().threads.Stop();
    master_.reset();
    Time("Take over as a new master", [&] { StartMaster(); });
  }

 private:
  void Time(std::string_view step, const std::function<void()>& work) {
    const Instant start = SystemClock().Now();
    work();
    fmt::print("{}\t{:.3f}\n", step, std::chrono::duration<double>(SystemClock().Now() - start).count());
    CheckEachIsOpenOnce();
  }

  void CheckEachIsOpenOnce() {
    absl::flat_hash_set<std::string> open;
    for (const auto& server : servers_) {
      for (const auto loads = server->ReportLoads(); const RegionLoad& load : *loads) {
        KASATKA_CHECK(open.insert(load.region.encoded_name()).second);
      }
    }
    KASATKA_CHECK(open.size() == regions_);
  }

  void AddServer(size_t number) {
    const ServerName name{fmt::format("host{}", number), 16020, ++start_code_};
    Require(MakeDirectories(disk_, LogPath(kRegionLogs, name)));
    servers_.push_back(std::make_shared<SimulatedServer>(name));
    if (master_) Introduce(servers_.back());
  }

  void Introduce(const std::shared_ptr<SimulatedServer>& server) {
    master_->servers().Add(server);
    master_->AdmitServer(server->name());
  }

  void StartMaster() {
    Executor& one = executors_.emplace_back();
    master_.emplace(Runtime{disk_, SystemClock(), random_, one, one, one, one, one, one},
                    Master::Options{.name = {"master", 16000, ++start_code_}});
    const StatusOr<std::vector<ServerName>> logs = ListLogs(disk_, kRegionLogs);
    for (const auto& server : servers_) Introduce(server);
    Require(master_->Open(*logs));
    master_->Start(*logs);
  }

  void CreateTables() {
    std::vector<std::string> splits;
    for (size_t i = 1; i < regions_ / tables_; ++i) splits.push_back(fmt::format("{:016}", i));
    for (size_t i = 0; i < tables_; ++i) {
      Require(master_->tables().Create({.name = *TableName::Parse(fmt::format("t{}", i)), .families = {{.name = "f"}}},
                                       splits));
    }
  }

  // One after another, which is the most work.
  void FailServers() {
    for (size_t i = 0; i < kFailures; ++i) {
      const ServerName dead = servers_.front()->name();
      servers_.pop_front();
      master_->NoteDeath(dead);
      Require(
          master_->assigner().Recover([&](const Placement& one) { return one.server == dead || one.AwaitsOpening(); }));
    }
  }

  size_t regions_;
  const size_t tables_;
  MemFileSystem disk_;
  Random random_{1};
  uint64_t start_code_ = 0;
  std::deque<std::shared_ptr<SimulatedServer>> servers_;
  std::deque<WithoutTimers> executors_;
  std::optional<Master> master_;
};

}  // namespace
}  // namespace kasatka

int main(int argc, char** argv) {
  KASATKA_CHECK(argc == 4);
  const auto number = [&](int i) { return static_cast<size_t>(kasatka::ParseInteger(argv[i]).value_or(1)); };
  kasatka::SetLogLevel(kasatka::LogLevel::kError);
  kasatka::Simulation(number(1), number(2), number(3)).Run();
  fmt::print("done\n");
}
