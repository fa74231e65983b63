#include "master/catalog.h"

#include <algorithm>
#include <deque>

#include "fs/files.h"
#include "model/paths.h"
#include "region/scanner.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

constexpr std::string_view kFamily = "v1";  // The format's version.
constexpr int64_t kMemoryBytes = 64 * kMiB;

const RegionInfo& CatalogRegion() {
  static const RegionInfo region(*TableName::Make(kSystemNamespace, "catalog"), "", "", 1);
  return region;
}

// The same whatever the server's settings, so that none can weaken or break it.
Settings CatalogSettings() {
  return {.max_cell_bytes = 0,
          .wal_segment_bytes = kMiB,
          .block_cache_share = 0,
          .flush_bytes = 4 * kMiB,
          .split_policy = "DisabledRegionSplitPolicy"};
}

}  // namespace

Catalog::Catalog(const Runtime& runtime, const ServerName& name, MasterControl& master)
    : host_(runtime, {name, kCatalogLogs, CatalogSettings(), kMemoryBytes, nullptr, &master}) {}

Status Catalog::CreateIfMissing() {
  FileSystem& fs = host_.runtime().fs;
  const RegionInfo& info = CatalogRegion();
  ASSIGN_OR_RETURN(const auto regions, ListIfExists(fs, TablePath(info.table())));
  if (!regions.empty()) return {};
  ASSIGN_OR_RETURN(const auto namespaces, ListIfExists(fs, std::string(kDataPath)));
  if (std::ranges::any_of(namespaces, [](const std::string& name) { return name != kSystemNamespace; })) {
    return Error(Code::kCorruption, "{} is missing, though there are tables", RegionPath(info));
  }
  RETURN_IF_ERROR(MakeDirectories(fs, TablePath(info.table())));
  return RegionDirectory(staging(), info).Create();
}

Status Catalog::Open() {
  ASSIGN_OR_RETURN(const std::vector<std::string> dead_logs, FenceAllLogs(host_.runtime().fs, kCatalogLogs));
  RETURN_IF_ERROR(host_.Start());
  RETURN_IF_ERROR(CreateIfMissing());

  const RegionInfo& info = CatalogRegion();
  const TableSchema schema{.name = info.table(), .families = {{.name = std::string(kFamily)}}};
  ASSIGN_OR_RETURN(TableOptions options, TableOptions::Parse(schema, host_.settings()));
  const RegionAssignment assignment{info, std::make_shared<TableOptions>(std::move(options))};
  RETURN_IF_ERROR(host_.OpenRegions({&assignment, 1}, dead_logs).front());
  ASSIGN_OR_RETURN(region_, host_.Find(info.name()));
  RETURN_IF_ERROR(host_.FlushRegion(info, {}));
  for (const std::string& log : dead_logs) RETURN_IF_ERROR(staging().Discard(log));

  RETURN_IF_ERROR(Load());
  return Change([&](CatalogState& state) {
    if (state.cluster_id.empty()) state.cluster_id = host_.runtime().random.Uuid();
    return Status();
  });
}

Status Catalog::Load() {
  RegionContents& contents = region_->region->contents();
  ASSIGN_OR_RETURN(Snapshot snapshot, contents.TakeSnapshot());
  ScanBatch batch;
  RETURN_IF_ERROR(RegionScanner(contents, host_.runtime().clock, std::move(snapshot), {.cache_blocks = false})
                      .Fill({}, Blocking::kAllowed, batch));
  CatalogRows rows;
  for (const Cell& cell : Cells(batch.cells.view())) rows.emplace(cell.row, cell.value);
  ASSIGN_OR_RETURN(CatalogState state, DecodeCatalog(rows));
  const MutexLock lock(mu_);
  state_ = std::make_shared<CatalogState>(std::move(state));
  return {};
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
  const MutexLock lock(mu_);
  state_ = std::move(after);
  return durable;
}

Status Catalog::Put(TableEntry table) {
  std::ranges::stable_sort(table.regions, {},
                           [](const RegionEntry& one) -> const auto& { return one.info.start_key(); });
  return Change([&](CatalogState& state) -> Status {
    const TableName name = table.schema.name;
    RETURN_IF_ERROR(state.RequireNamespace(name.name_space()));
    state.tables[name] = std::make_shared<TableEntry>(std::move(table));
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
