#include "episode.h"

#include <fmt/format.h>

#include <array>
#include <thread>

#include "base/text.h"
#include "hfile/writer.h"
#include "master/inspection.h"
#include "model.h"
#include "region/scanner.h"
#include "world.h"

namespace kasatka {
namespace {

using Process = World::Process;

constexpr int kSteps = 400;
constexpr uint64_t kRows = 60;
constexpr std::array<std::string_view, 2> kFamilies{"f", "g"};

std::string RowName(uint64_t number) { return fmt::format("row{:02}", number); }

// The families are uneven, so that they flush apart.
std::string ValueOf(int64_t write, std::string_view family) {
  return std::to_string(write) + std::string(family == "f" ? 400 : 1, ' ');
}

class Episode {
 public:
  Episode(uint64_t seed, Sabotage sabotage)
      : dice_(seed), world_(dice_, ChooseSettings(), 1 + (seed % 3), sabotage, [this] { WorkMeanwhile(); }) {}

  EpisodeResult Run() {
    try {
      for (int step = 0; step < kSteps; ++step) Step();
      HealAndCheck();
    } catch (const Violation& violation) {
      result_.violation = fmt::format("{}\n\n{}", fmt::join(world_.last_notes(), "\n"), violation.what());
    }
    result_.crashes = world_.crashes();
    result_.fingerprint = world_.fingerprint();
    return result_;
  }

 private:
  struct Host {
    Process* process = nullptr;
    std::shared_ptr<HostedRegion> hosted;
  };

  uint64_t Below(uint64_t bound) { return dice_.Next() % bound; }
  std::string AnyRow() { return RowName(Below(kRows)); }

  Settings ChooseSettings() {
    return {.sanity_checks = false,
            .wal_segment_bytes = static_cast<int64_t>(1 + Below(4)) * 4 * kKiB,
            .max_wal_segments = static_cast<int64_t>(2 + Below(6)),
            .flush_bytes = static_cast<int64_t>(1 + Below(8)) * 4 * kKiB,
            .max_region_bytes = static_cast<int64_t>(1 + Below(4)) * 16 * kKiB};
  }

  void Step() {
    if (!world_.is_armed() && Below(4) == 0) {
      world_.Arm(static_cast<World::Fault>(Below(4)), Below(uint64_t{4} << Below(7)));
    }
    world_.Supervise();
    world_.clock().Advance(Milliseconds(Below(3)));
    const uint64_t choice = Below(100);
    if (choice < 1) return StepClockBack();
    if (choice < 45) return Write();
    if (choice < 55) return ReadRow();
    if (choice < 65) return world_.Pass(Milliseconds(Below(3000)));
    if (choice < 80) return AskServer();
    if (choice < 98) return AskMaster();
    HealAndCheck();
  }

  void StepClockBack() {
    const auto millis = static_cast<int64_t>(Below(uint64_t{16} << Below(20)));
    world_.Note(fmt::format("the clock steps back {} ms", millis));
    world_.clock().SetWallMillis(world_.clock().WallMillis() - millis);
    clock_behind_millis_ += millis;
  }

  void WorkMeanwhile() {
    for (uint64_t left = Below(20); left > 0; --left) Below(4) == 0 ? AskServer() : Write();
  }

  void Did(std::string_view what, const Status& status) {
    world_.Note(status.ok() ? std::string(what) : fmt::format("{}: {}", what, status.message()));
    if (status.code() == Code::kCorruption) throw Violation("something is taken for damaged");
  }

  // What a client would find, if it tried every server.
  Host HostOf(const TableName& table, const std::string& row) {
    Host found;
    for (Process* process : world_.servers()) {
      for (const RegionLoad& load : process->server->Loads()) {
        if (load.region.table() != table || !load.region.Contains(row)) continue;
        const std::shared_ptr<HostedRegion> hosted = *process->server->Find(load.region.name());
        if (!hosted->region->contents().CheckServing().ok()) continue;
        if (found.hosted)
          throw Violation(fmt::format("{} is on both {} and {}", row, found.process->name, process->name));
        found = {process, hosted};
      }
    }
    return found;
  }

  // Half of them are left in flight.
  void Write() {
    const std::string row = AnyRow();
    const auto [process, hosted] = HostOf(table_, row);
    if (!hosted) return;
    const int64_t write = Below(6) == 0 ? -++writes_ : ++writes_;
    Buffer cells;
    for (const std::string_view family : write > 0 ? kFamilies : std::span<const std::string_view>()) {
      AppendCell({{row, family, "q", kLatestTimestamp, CellType::kPut}, ValueOf(write, family)}, Tags::kDrop, cells);
    }
    const Mutation mutation{
        .type = write > 0 ? MutationType::kPut : MutationType::kDelete, .row = row, .cells = Cells(cells.view())};
    model_.Begin(row, write);
    WriteResult unused;
    const Status status = process->server->Write(*hosted, {.mutations = {&mutation, 1}}, Blocking::kAllowed, unused);
    Did(fmt::format("write {} to {} on {}", write, row, process->name), status);
    if (!status.ok()) return;
    process->server->WhenWritten([this, row, write, process](const Status& written) {
      if (written.ok() && process->has_lease) model_.Acknowledge(row, write);
    });
    if (Below(2) == 0) std::ignore = process->server->AwaitWritten();
  }

  // Returns whether it could be read.
  bool Check(const Host& host, const std::string& row, Model& model) {
    Query query;
    query.SelectRow(row);
    RegionContents& contents = host.hosted->region->contents();
    ScanBatch batch;
    const Status status =
        RegionScanner(contents, world_.clock(), *contents.TakeSnapshot(), query).Fill({}, Blocking::kAllowed, batch);
    if (!status.ok()) Did("read " + row, status);
    if (!status.ok() || !host.process->has_lease) return false;

    std::vector<int64_t> shown;
    for (const Cell& cell : Cells(batch.cells.view())) shown.push_back(ParseInteger(cell.value).value_or(-1));
    const bool is_whole = shown.empty() || (shown.size() == kFamilies.size() && shown[0] == shown[1]);
    if (!is_whole || !model.See(row, shown.empty() ? Model::kAbsent : shown[0])) {
      throw Violation(fmt::format("{} of {} on {} shows the writes [{}], but must show one of [{}] whole", row,
                                  contents.info().name(), host.process->name, fmt::join(shown, ", "),
                                  fmt::join(model.Possible(row), ", ")));
    }
    ++result_.rows_checked;
    return true;
  }

  void ReadRow() {
    const std::string row = AnyRow();
    if (const Host host = HostOf(table_, row); host.hosted) Check(host, row, model_);
  }

  void AskServer() {
    const Host host = HostOf(table_, AnyRow());
    if (!host.hosted) return;
    RegionServer& server = *host.process->server;
    const std::string where = fmt::format(" {} on {}", host.hosted->region->info().name(), host.process->name);
    const size_t family = Below(kFamilies.size());
    const uint64_t choice = Below(20);
    if (choice < 4) return Did("flush" + where, server.Flush(*host.hosted, {}).status());
    if (choice < 8)
      return Did("flush one family of" + where,
                 server.Flush(*host.hosted, std::array{std::string(kFamilies.at(family))}).status());
    if (choice < 13)
      return Did("compact" + where, host.hosted->region->Compact(family, static_cast<Compaction>(Below(2))));
    if (choice < 17) return Did("bulk load" + where, BulkLoad(host));
    if (choice < 19) return Did("roll the log for" + where, server.RollLog());
    world_.Note("stop " + host.process->name);
    world_.StopGracefully(*host.process);
  }

  // Its timestamps lie between those of the writes before and after it.
  Status BulkLoad(const Host& host) {
    Region& region = *host.hosted->region;
    RegionServer& server = *host.process->server;
    world_.clock().SetWallMillis(world_.clock().WallMillis() + std::exchange(clock_behind_millis_, 0));
    world_.clock().Advance(Milliseconds(2 * Stamper::kMaxLeadMillis));
    const int64_t timestamp = world_.clock().WallMillis();
    world_.clock().Advance(Milliseconds(1));
    const int64_t write = ++writes_;
    std::vector<std::string> rows;
    for (uint64_t row = Below(3); row < kRows; row += 3) {
      if (region.info().Contains(RowName(row))) model_.Begin(rows.emplace_back(RowName(row)), write);
    }
    if (rows.empty()) return {};

    std::vector<StagedFile> files;
    for (size_t family = 0; family < kFamilies.size(); ++family) {
      ASSIGN_OR_RETURN(auto file,
                       host.process->disk->Create(files.emplace_back(family, server.staging().NewPath()).path));
      HFileWriter writer(std::move(file), region.table().families[family], Codec::kNone, Tags::kDrop);
      const std::string_view name = kFamilies.at(family);
      for (const std::string& row : rows)
        RETURN_IF_ERROR(writer.Add({{row, name, "q", timestamp, CellType::kPut}, ValueOf(write, name)}));
      RETURN_IF_ERROR(writer.Finish({}));
    }
    RETURN_IF_ERROR(server.Load(*host.hosted, files));
    for (const std::string& row : host.process->has_lease ? rows : std::vector<std::string>())
      model_.Acknowledge(row, write);
    return {};
  }

  void AskMaster() {
    Master* master = world_.master();
    if (master == nullptr) return;
    const auto table = master->tables().Find(table_);
    if (!table.ok()) return Did("create", Create(*master));
    if ((*table)->state != TableEntry::State::kEnabled) return Did("enable", master->tables().Enable(table_));
    const std::vector<RegionInfo> regions = (*table)->AssignedRegions();
    if (regions.empty()) return;
    const size_t i = Below(regions.size());
    const std::string& name = regions[i].name();
    const uint64_t choice = Below(20);
    if (choice < 3) return Did("split " + name, master->regions().Split(name, Below(4) == 0 ? "" : AnyRow()));
    if (choice < 7)
      return Did("merge " + name, master->regions().Merge(std::array{name, regions[(i + 1) % regions.size()].name()}));
    if (choice < 10) return Did("move " + name, master->balancer().Move(regions[i], {}));
    if (choice < 12) return Did("alter", master->tables().Alter(table_, std::bind_front(&Episode::ChangeSchema, this)));
    if (choice < 13) return Did("disable", master->tables().Disable(table_));
    if (choice < 14) return Did("clean", master->cleaner().Clean());
    WorkOnSnapshots(*master);
  }

  Status Create(Master& master) {
    const TableSchema schema{.name = table_, .families = {{"f", {{"BLOCKSIZE", "1024"}}}, {.name = "g"}}};
    return master.tables().Create(schema, {RowName(kRows / 3), RowName(2 * kRows / 3)});
  }

  Status ChangeSchema(TableSchema& schema) {
    constexpr std::array kEncodings{"NONE", "FAST_DIFF", "ROW_INDEX_V1"};
    schema.families[Below(kFamilies.size())].attributes["DATA_BLOCK_ENCODING"] =
        kEncodings.at(Below(kEncodings.size()));
    if (schema.families.size() > kFamilies.size()) {
      schema.families.pop_back();
    } else {
      schema.families.push_back({.name = "h"});
    }
    return {};
  }

  // A snapshot and its clone have one name, which is never used again.
  void WorkOnSnapshots(Master& master) {
    if (snapshots_.empty() || Below(3) == 0) {
      const std::string name = fmt::format("copy{}", snapshots_.size());
      snapshots_[name] = model_;
      return Did("take " + name, master.snapshots().Take({.name = name, .table = table_}));
    }
    const std::string name =
        fmt::format("copy{}", snapshots_.size() - 1 - Below(std::min<size_t>(snapshots_.size(), 3)));
    const TableName clone = *TableName::Parse(name);
    const auto table = master.tables().Find(clone);
    if (Below(4) == 0) return Did("delete " + name, master.snapshots().Delete(name));
    if (!table.ok() || Below(2) == 0) {
      const Status restored = master.snapshots().Restore(name, clone);
      const bool by_fault = restored.message().contains("the disk fails");
      if (restored.code() == Code::kCorruptSnapshot && !by_fault) throw Violation(std::string(restored.message()));
      return Did("restore " + name, restored);
    }
    const bool is_enabled = (*table)->state == TableEntry::State::kEnabled;
    Did("disable or drop " + name, is_enabled ? master.tables().Disable(clone) : master.tables().Delete(clone));
  }

  // With no more faults, all must come right with no one's help.
  void HealAndCheck() {
    constexpr int kMostWaits = 30;
    world_.Disarm();
    world_.Note("heal");
    std::vector<std::string> problems{"no master"};
    for (int waits = 0; !problems.empty(); ++waits) {
      if (waits == kMostWaits) throw Violation(fmt::format("it does not heal: {}", fmt::join(problems, "; ")));
      world_.Supervise();
      world_.Pass(Milliseconds(waits == 0 ? 0 : 5000));
      if (world_.master() != nullptr) problems = Inspect(*world_.master()).problems;
    }
    const std::shared_ptr<const CatalogState> state = world_.master()->catalog().State();
    if (writes_ > 0 && !state->tables.contains(table_)) throw Violation("the table is gone");
    for (const auto& [name, table] : state->tables) {
      if (table->state != TableEntry::State::kEnabled) continue;
      for (uint64_t number = 0; number < kRows; ++number) {
        const std::string row = RowName(number);
        const Host host = HostOf(name, row);
        if (!host.hosted || !Check(host, row, name == table_ ? model_ : snapshots_.at(name.name()))) {
          throw Violation(fmt::format("{} of {} cannot be read", row, name.name()));
        }
      }
    }
  }

  Random dice_;
  const TableName table_ = *TableName::Parse("t");
  Model model_;
  std::map<std::string, Model> snapshots_;
  int64_t writes_ = 0;
  int64_t clock_behind_millis_ = 0;
  EpisodeResult result_;
  World world_;
};

}  // namespace

// On a new thread, since some counters are the thread's own.
EpisodeResult RunEpisode(uint64_t seed, Sabotage sabotage) {
  EpisodeResult result;
  std::thread([&] { result = Episode(seed, sabotage).Run(); }).join();
  return result;
}

}  // namespace kasatka
