#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fs/mem_file_system.h"
#include "master/master.h"
#include "process_disk.h"
#include "support/fake_clock.h"
#include "support/manual_executor.h"

namespace kasatka {

// What the simulation found to be wrong.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A master and region servers on one thread and one disk in memory, and the faults that strike them. A fault strikes
// at a call of the disk, so in the middle of whatever was under way.
class World {
 public:
  enum class Fault : uint8_t {
    kPowerCut,  // Of every machine.
    kKill,      // Of the process that makes the call, as are the next.
    kPause,     // Past its lease. It is replaced, and then carries on as if nothing had happened.
    kDiskErrors,
  };

  struct Process {
    std::string name;
    std::unique_ptr<FileSystem> disk;
    bool is_running = true;
    bool has_lease = true;
    int errors_to_come = 0;
    std::shared_ptr<MasterControl> way_to_master;
    std::shared_ptr<RegionServer> server;  // Or else the next.
    std::unique_ptr<Master> master;
    ManualExecutor background;
  };

  // `meanwhile` is the clients' work while a process is paused and has been replaced.
  World(Random& dice, Settings settings, size_t servers, Sabotage sabotage, std::function<void()> meanwhile);

  void Arm(Fault fault, uint64_t after_calls) { armed_.emplace(fault, after_calls); }
  // Returns whether one was armed.
  bool Disarm();
  bool is_armed() const { return armed_.has_value(); }

  // Between steps: does what ZooKeeper and a supervisor would about the processes that are gone. Faults strike here
  // too.
  void Supervise();
  // Lets time pass, and all that run do their background work.
  void Pass(Milliseconds duration);
  // Moves its regions off and stops it, for Supervise() to start it again.
  void StopGracefully(Process& server);

  // Null while there is none.
  Master* master() { return master_ != nullptr && master_->has_lease ? master_->master.get() : nullptr; }
  // Those that have a lease.
  std::vector<Process*> servers();

  void Note(std::string line);
  const std::deque<std::string>& last_notes() const { return last_notes_; }
  // Of every note and every call of the disk.
  uint32_t fingerprint() const { return fingerprint_; }
  uint64_t crashes() const { return crashes_; }
  FakeClock& clock() { return clock_; }

 private:
  class WayToServer;
  class WayToMaster;

  Process& NewProcess(std::string_view role, const ServerName& name);
  Runtime RuntimeOf(Process& process);
  Status BeforeCall(Process& process, std::string_view call, std::string_view path);
  void Strike(Fault fault, Process& process);
  void ReplaceThoseGone();
  void StartServer(uint16_t port);
  void StartMaster();
  void Introduce(Process& server);

  Random& dice_;
  const Settings settings_;
  const size_t server_count_;
  const Sabotage sabotage_;
  const std::function<void()> meanwhile_;
  FakeClock clock_;
  MemFileSystem disk_;
  std::optional<MemFileSystem> after_power_cut_;

  std::optional<std::pair<Fault, uint64_t>> armed_;
  int calls_between_processes_ = 0;  // Under way, as is the next.
  bool supervising_ = false;
  uint64_t crashes_ = 0;
  uint64_t start_code_ = 0;
  uint32_t fingerprint_ = 0;
  std::deque<std::string> last_notes_;

  std::deque<Process> processes_;  // Since the last power cut.
  Process* master_ = nullptr;
  std::map<uint16_t, Process*> servers_;  // Those that ZooKeeper would list.
};

}  // namespace kasatka
