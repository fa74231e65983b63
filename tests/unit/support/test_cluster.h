#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "master/master.h"
#include "regionserver/log_directories.h"
#include "support/test_database.h"

namespace kasatka {

// The real master and region servers, calling each other directly, on one disk in memory. A server that is killed or
// replaced is only cut off, so that tests can wake it. Background work runs only when the test says.
class TestCluster {
 public:
  TestCluster() { SetLogLevel(LogLevel::kError); }

  Status StartMaster() {
    for (bool& holds : leases_) holds = false;
    const auto check_lease = [holds = &leases_.emplace_back(true)] {
      return *holds ? Status() : Error(Code::kUnavailable, "the lease has run out");
    };
    master_executor_ = &executors_.emplace_back();
    masters_.emplace_back(RuntimeOn(*master_executor_), Master::Options{NewName(0), settings, check_lease, kGrace});
    ASSIGN_OR_RETURN(const std::vector<ServerName> logs, ListLogs(disk, kRegionLogs));
    for (const auto& [port, server] : live) {
      master().servers().Add(server);
      master().AdmitServer(server->name());
    }
    RETURN_IF_ERROR(master().Open(logs));
    master().Start(logs);
    return {};
  }

  void StartServer(uint16_t port) {
    const auto server = std::make_shared<RegionServer>(
        RuntimeOn(executors_.emplace_back()), RegionServer::Options{NewName(port), kRegionLogs, settings, 64 * kMiB});
    ASSERT_OK(server->Start());
    live[port] = all_servers_.emplace_back(server);
    if (masters_.empty()) return;
    master().servers().Add(server);
    master().AdmitServer(server->name());
  }

  RegionServer& Kill(uint16_t port) {
    RegionServer& server = *live.extract(port).mapped();
    master().NoteDeath(server.name());
    return server;
  }

  void RunMaster(Milliseconds duration = {}) {
    master_executor_->RunAll();
    for (constexpr Milliseconds kStep{500}; duration.count() > 0; duration -= kStep) {
      clock.Advance(kStep);
      master_executor_->Advance(kStep);
    }
  }

  // Its regions begin at "", "1", "2" and so on, up to ten of them.
  Status Create(size_t regions) {
    std::vector<std::string> splits;
    for (size_t i = 1; i < regions; ++i) splits.push_back(std::to_string(i));
    return master().tables().Create({.name = table(), .families = {{.name = "f"}}}, splits);
  }

  // Fails the test unless exactly one live server has the row.
  std::pair<RegionServer*, std::shared_ptr<HostedRegion>> Locate(std::string_view row) {
    std::vector<std::pair<RegionServer*, std::shared_ptr<HostedRegion>>> found;
    for (const auto& [port, server] : live) {
      for (const RegionLoad& load : server->Loads()) {
        if (load.region.Contains(row)) found.emplace_back(server.get(), Must(server->Find(load.region.name())));
      }
    }
    EXPECT_EQ(found.size(), 1) << "servers have the row " << row;
    return found.at(0);
  }
  uint16_t PortOf(std::string_view row) { return Locate(row).first->name().port; }
  RegionInfo RegionOf(std::string_view row) { return Locate(row).second->region->info(); }

  static Status PutOn(RegionServer& server, HostedRegion& hosted, std::string_view row, std::string_view value) {
    Buffer block;
    AppendCell(PutOf(row, "f", "q", value), Tags::kDrop, block);
    const Mutation mutation{.row = row, .cells = Cells(block.view())};
    WriteResult result;
    RETURN_IF_ERROR(server.Write(hosted, {.mutations = {&mutation, 1}}, Blocking::kAllowed, result));
    return server.AwaitWritten();
  }

  Status Put(std::string_view row, std::string_view value) {
    const auto [server, hosted] = Locate(row);
    return PutOn(*server, *hosted, row, value);
  }

  // The values of all that the live servers have, by row. A row that two of them have shows both values.
  std::map<std::string, std::string> Values() {
    std::map<std::string, std::string> values;
    for (const auto& [port, server] : live) {
      for (const RegionLoad& load : server->Loads()) {
        Read(Must(server->Find(load.region.name()))->region->contents(),
             [&](const Cell& cell) { values[std::string(cell.row)] += cell.value; });
      }
    }
    return values;
  }

  void Read(RegionContents& contents, const std::function<void(const Cell&)>& take) const {
    ScanBatch batch;
    ASSERT_OK(RegionScanner(contents, clock, Must(contents.TakeSnapshot()), {}).Fill({}, Blocking::kAllowed, batch));
    for (const Cell& cell : Cells(batch.cells.view())) take(cell);
  }

  std::map<uint16_t, size_t> RegionCounts() const {
    std::map<uint16_t, size_t> counts;
    for (const auto& [port, server] : live) counts[port] = server->Loads().size();
    return counts;
  }

  Runtime RuntimeOn(Executor& one) { return {disk, clock, random_, one, one, one, one, one, one}; }
  ServerName NewName(uint16_t port) { return {"test", port, start_code_ += 2}; }
  static TableName table() { return TestDatabase::table(); }
  Master& master() { return masters_.back(); }

  static constexpr Milliseconds kGrace{10'000};
  MemFileSystem disk;
  FakeClock clock;
  Settings settings;
  std::map<uint16_t, std::shared_ptr<RegionServer>> live;

 private:
  Random random_{1};
  uint64_t start_code_ = 0;
  std::deque<bool> leases_;
  std::vector<std::shared_ptr<RegionServer>> all_servers_;
  std::deque<Master> masters_;
  std::deque<ManualExecutor> executors_;  // Their tasks hold regions, so they go first.
  ManualExecutor* master_executor_ = nullptr;
};

}  // namespace kasatka
