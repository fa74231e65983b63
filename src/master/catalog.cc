#include "master/catalog.h"

#include <algorithm>
#include <deque>

#include "fs/files.h"
#include "master/root_directory.h"
#include "model/paths.h"
#include "region/scanner.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr std::string_view kFamily = "v1";  // The format's version.
constexpr int64_t kMemoryBytes = 64 * kMiB;

// The same whatever the server's settings, so that none can weaken or break it.
Settings CatalogSettings() {
  return {.max_cell_bytes = 0,
          .wal_segment_bytes = kMiB,
          .disk_reserve_bytes = 0,  // It is what the reserve is for.
          .block_cache_share = 0,
          .flush_bytes = 4 * kMiB,
          .flush_period = Milliseconds(5000),  // A log can lose its end with no trace, but a file cannot.
          .split_policy = "DisabledRegionSplitPolicy"};
}

void RemoveGrantsOnLostFamilies(CatalogState& state, const TableSchema& next) {
  for (const FamilySchema& family : state.tables.at(next.name)->schema.families) {
    if (next.FindFamily(family.name) != nullptr) continue;
    state.RemoveGrants(
        [&](const AccessScope& scope) { return scope.table == next.name && scope.family == family.name; });
  }
}

}  // namespace

const RegionInfo& Catalog::OwnRegion() {
  static const RegionInfo region(*TableName::Make(kSystemNamespace, "catalog"), "", "", 1);
  return region;
}

Catalog::Catalog(const Runtime& runtime, const ServerName& name, MasterControl* master,
                 std::function<Status()> check_lease)
    : check_lease_(std::move(check_lease)),
      host_(runtime, {name, kCatalogLogs, CatalogSettings(), kMemoryBytes, nullptr, master}) {}

Status Catalog::RequireNoTables() {
  ASSIGN_OR_RETURN(const std::vector<TableName> tables, ListTableFolders(host_.runtime().fs));
  if (tables.empty()) return {};
  return Error(Code::kCorruption, "{} is missing, though there are tables", RegionPath(OwnRegion()));
}

StatusOr<std::optional<StoredPlacements>> Catalog::Open(std::optional<CatalogState> rebuilt) {
  // In this order. If the lease holds after the list, any later master will find our directory and is not in the list.
  RETURN_IF_ERROR(check_lease_());
  if (!has_directory_) RETURN_IF_ERROR(host_.Start());  // Never again, since it may have been fenced.
  has_directory_ = true;
  ASSIGN_OR_RETURN(std::vector<ServerName> dead_logs, ListLogs(host_.runtime().fs, kCatalogLogs));
  RETURN_IF_ERROR(check_lease_());
  std::erase(dead_logs, host_.name());
  for (const ServerName& log : dead_logs) RETURN_IF_ERROR(FenceLog(staging(), kCatalogLogs, log).status());

  const RegionInfo& info = OwnRegion();
  ASSIGN_OR_RETURN(const auto regions, ListIfExists(host_.runtime().fs, TablePath(info.table())));
  if (regions.empty()) {
    if (!rebuilt) RETURN_IF_ERROR(RequireNoTables());
    RETURN_IF_ERROR(MakeDirectories(host_.runtime().fs, TablePath(info.table())));
    RETURN_IF_ERROR(RegionDirectory(staging(), info).Create());
  }
  RETURN_IF_ERROR(host_.runtime().fs.Sync(TablePath(info.table())));  // Whoever made it may have died first.
  const TableSchema schema{.name = info.table(), .families = {{.name = std::string(kFamily)}}};
  const RegionAssignment assignment{info, std::make_shared<TableSchema>(schema)};
  RETURN_IF_ERROR(host_.OpenRegions({&assignment, 1}, dead_logs).front());
  ASSIGN_OR_RETURN(region_, host_.Find(info.name()));
  RETURN_IF_ERROR(host_.FlushRegion(info, {}));
  for (const ServerName& log : dead_logs) RETURN_IF_ERROR(staging().Discard(FencedLogPath(kCatalogLogs, log)));

  ASSIGN_OR_RETURN(std::optional<StoredPlacements> placements, Load());
  RETURN_IF_ERROR(Change([&](CatalogState& state) -> Status {
    if (!state.cluster_id.empty()) return {};
    if (!rebuilt) RETURN_IF_ERROR(RequireNoTables());  // A rebuilding was cut short.
    state = std::move(rebuilt).value_or(state);
    state.cluster_id = host_.runtime().random.Uuid();
    return {};
  }));
  return placements;
}

StatusOr<std::optional<StoredPlacements>> Catalog::Load() {
  RegionContents& contents = region_->region->contents();
  ASSIGN_OR_RETURN(Snapshot snapshot, contents.TakeSnapshot());
  ScanBatch batch;
  RETURN_IF_ERROR(RegionScanner(contents, host_.runtime().clock, std::move(snapshot), {.cache_blocks = false})
                      .Fill({}, Blocking::kAllowed, batch));
  CatalogRows rows;
  for (const Cell& cell : Cells(batch.cells.view())) rows.emplace(cell.row, cell.value);
  ASSIGN_OR_RETURN(DecodedCatalog decoded, DecodeCatalog(rows));
  const MutexLock lock(mu_);
  state_ = std::make_shared<CatalogState>(std::move(decoded.state));
  return std::move(decoded.placements);
}

std::shared_ptr<const CatalogState> Catalog::State() const {
  const MutexLock lock(mu_);
  return state_;
}

Status Catalog::Change(const std::function<Status(CatalogState&)>& change) {
  const MutexLock change_lock(change_mu_);
  const std::shared_ptr<const CatalogState> before = State();
  auto after = std::make_shared<CatalogState>(*before);
  RETURN_IF_ERROR(change(*after));
  RETURN_IF_ERROR(Write(EncodeCatalog(*before, *after), EncodeCatalog(*after, *before)));
  Status durable = AwaitDurable();
  {
    const MutexLock lock(mu_);
    state_ = after;
  }
  if (grants_watcher_ && after->grants != before->grants) grants_watcher_();
  if (tables_watcher_ && after->tables != before->tables) tables_watcher_(*after);
  return durable;
}

void Catalog::WatchGrants(std::function<void()> watcher) {
  const MutexLock lock(change_mu_);
  grants_watcher_ = std::move(watcher);
}

void Catalog::WatchTables(std::function<void(const CatalogState&)> watcher) {
  const MutexLock lock(change_mu_);
  tables_watcher_ = std::move(watcher);
  tables_watcher_(*State());
}

// A master that has been fenced can still sync its log, but no one will read what it adds.
Status Catalog::AwaitDurable() {
  RETURN_IF_ERROR(host_.AwaitWritten());
  return check_lease_();
}

Status Catalog::WritePlacements(const StoredPlacements& changed, std::span<const std::string> removed) {
  CatalogRows before;
  for (const std::string& name : removed) before[PlacementRow(name)];
  return Write(before, EncodePlacements(changed));
}

Status Catalog::Put(TableEntry table, const std::function<void(CatalogState&)>& with) {
  std::ranges::stable_sort(table.regions, {},
                           [](const RegionEntry& one) -> const auto& { return one.info.start_key(); });
  return Change([&](CatalogState& state) -> Status {
    const TableName name = table.schema.name;
    RETURN_IF_ERROR(state.RequireNamespace(name.name_space()));
    if (state.tables.contains(name)) RemoveGrantsOnLostFamilies(state, table.schema);
    state.tables[name] = std::make_shared<TableEntry>(std::move(table));
    if (with) with(state);
    return {};
  });
}

StatusOr<bool> Catalog::Turn(Switch which, bool on) {
  bool was_on = false;
  RETURN_IF_ERROR(Change([&](CatalogState& state) {
    was_on = state.IsOn(which);
    state.switches[which] = on;
    return Status();
  }));
  return was_on;
}

Status Catalog::Write(const CatalogRows& before, const CatalogRows& after) {
  std::vector<Mutation> mutations;
  std::deque<Buffer> cells;
  for (const auto& [row, value] : before) {
    if (!after.contains(row)) mutations.push_back({.type = MutationType::kDelete, .row = row});
  }
  for (const auto& [row, value] : after) {
    if (const auto old = before.find(row); old != before.end() && old->second == value) continue;
    AppendCell({{row, kFamily, {}, kLatestTimestamp, CellType::kPut}, value}, Tags::kDrop, cells.emplace_back());
    mutations.push_back({.row = row, .cells = Cells(cells.back().view())});
  }
  if (mutations.empty()) return {};
  WriteResult unused;
  return host_.Write(*region_, {.mutations = mutations}, Blocking::kAllowed, unused);
}

}  // namespace kasatka
