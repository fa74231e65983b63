#include "master/catalog.h"

#include <algorithm>
#include <deque>

#include "fs/files.h"
#include "model/paths.h"
#include "proto/convert.h"
#include "proto/storage.pb.h"
#include "region/scanner.h"
#include "regionserver/log_directories.h"

namespace kasatka {
namespace {

// docs/formats.md lists the rows. Each is one cell.
constexpr std::string_view kFamily = "v1";
constexpr std::string_view kClusterIdRow = "cluster";
constexpr std::string_view kTablePrefix = "table/";
constexpr std::string_view kRegionPrefix = "table-region/";
constexpr int64_t kMemoryBytes = 64 * kMiB;

const RegionInfo& CatalogRegion() {
  static const RegionInfo region(*TableName::Make(kSystemNamespace, "catalog"), "", "", 1);
  return region;
}

// The same whatever the server's settings, so that none can weaken or break it.
Settings CatalogSettings() { return {.max_cell_bytes = 0, .wal_segment_bytes = kMiB, .flush_bytes = 4 * kMiB}; }

std::map<std::string, std::string> RowsOf(const TableEntry* table) {
  std::map<std::string, std::string> rows;
  if (table == nullptr) return rows;
  pb::CatalogTable entry;
  ToProto(table->schema, entry.mutable_schema());
  entry.set_state(static_cast<pb::CatalogTable::State>(table->state));
  rows[std::string(kTablePrefix) + table->schema.name.name()] = entry.SerializeAsString();
  for (const RegionEntry& region : table->regions) {
    pb::CatalogRegion row;
    ToProto(region.info, row.mutable_info());
    row.set_state(static_cast<pb::CatalogRegion::State>(region.state));
    rows[std::string(kRegionPrefix) + region.info.encoded_name()] = row.SerializeAsString();
  }
  return rows;
}

Status DecodeRow(const Cell& cell, std::map<TableName, TableEntry>& tables) {
  if (pb::CatalogTable row; cell.row.starts_with(kTablePrefix) && Parse(cell.value, row)) {
    ASSIGN_OR_RETURN(TableSchema schema, FromProto(row.schema()));
    TableEntry& table = tables[schema.name];
    table.schema = std::move(schema);
    table.state = static_cast<TableEntry::State>(row.state());
    return {};
  }
  if (pb::CatalogRegion row; cell.row.starts_with(kRegionPrefix) && Parse(cell.value, row)) {
    ASSIGN_OR_RETURN(const RegionInfo info, FromProto(row.info()));
    tables[info.table()].regions.push_back({.info = info, .state = static_cast<RegionEntry::State>(row.state())});
    return {};
  }
  return Error(Code::kCorruption, "the row '{}' is malformed", Printable(cell.row));
}

}  // namespace

Catalog::Catalog(const Runtime& runtime, const ServerName& master)
    : host_(runtime, {master, kCatalogLogs, CatalogSettings(), kMemoryBytes}) {}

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
  return RegionDirectory::Create(fs, staging(), info);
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
  if (!cluster_id_.empty()) return {};
  cluster_id_ = host_.runtime().random.Uuid();
  return Write({}, {{std::string(kClusterIdRow), cluster_id_}});
}

Status Catalog::Load() {
  RegionContents& contents = region_->region->contents();
  ASSIGN_OR_RETURN(Snapshot snapshot, contents.TakeSnapshot());
  ScanBatch rows;
  RETURN_IF_ERROR(RegionScanner(contents, host_.runtime().clock, std::move(snapshot), {.cache_blocks = false})
                      .Fill({}, Blocking::kAllowed, rows));
  std::map<TableName, TableEntry> tables;
  for (const Cell& cell : Cells(rows.cells.view())) {
    if (cell.row == kClusterIdRow) {
      cluster_id_ = cell.value;
    } else {
      RETURN_IF_ERROR(DecodeRow(cell, tables));
    }
  }
  auto state = std::make_shared<CatalogState>();
  for (auto& [name, table] : tables) {
    std::ranges::sort(table.regions, {}, [](const RegionEntry& region) { return region.info.start_key(); });
    state->tables[name] = std::make_shared<TableEntry>(std::move(table));
  }
  const MutexLock lock(mu_);
  state_ = std::move(state);
  return {};
}

std::shared_ptr<const CatalogState> Catalog::State() const {
  const MutexLock lock(mu_);
  return state_;
}

Status Catalog::Put(const TableEntry& table) { return Replace(table.schema.name, &table); }
Status Catalog::Erase(const TableName& name) { return Replace(name, nullptr); }

Status Catalog::Replace(const TableName& name, const TableEntry* table) {
  const std::shared_ptr<const CatalogState> before = State();
  const auto found = before->tables.find(name);
  RETURN_IF_ERROR(Write(RowsOf(found == before->tables.end() ? nullptr : found->second.get()), RowsOf(table)));

  const MutexLock lock(mu_);
  auto state = std::make_shared<CatalogState>(*state_);
  state->tables.erase(name);
  if (table != nullptr) state->tables[name] = std::make_shared<TableEntry>(*table);
  state_ = std::move(state);
  return {};
}

Status Catalog::Write(const Rows& before, const Rows& after) {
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
  RETURN_IF_ERROR(host_.Write(*region_, {mutations}, Blocking::kAllowed, unused));
  return host_.AwaitWritten();
}

}  // namespace kasatka
