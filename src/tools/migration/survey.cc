#include "tools/migration/survey.h"

#include <algorithm>

#include "base/plural.h"
#include "fs/files.h"
#include "master/snapshot_files.h"
#include "master/table_folders.h"
#include "model/paths.h"
#include "region/region_directory.h"
#include "tools/migration/hbase_catalog.h"
#include "tools/migration/hbase_store.h"
#include "tools/migration/schema_check.h"
#include "tools/migration/stage.h"

namespace kasatka::migration {
namespace {

constexpr size_t kEncodedNameLength = 32;

bool Borrows(const Manifest& manifest) {
  return std::ranges::any_of(manifest.stores, [](const auto& store) {
    return std::ranges::any_of(store.second.files, IsBorrowed, &Manifest::File::name);
  });
}

// As a region of ours would name it. HBase's merges refer to a whole file as the top half from before its start.
StatusOr<Manifest::File> EntryOf(const RegionInfo& region, const StoreFile& file) {
  if (file.MayHaveRowBefore(region.start_key()) ||
      (!region.end_key().empty() && file.MayHaveRowFrom(region.end_key()))) {
    return Error(Code::kCorruption, "{} has rows outside its region", file.reader().name());
  }
  Manifest::File entry = file.entry();
  if (!IsBorrowed(entry.name)) return entry;
  if (entry.half && entry.half->top && entry.half->row <= file.reader().first_row()) entry.half.reset();
  // A reference has no checksum, but a split makes it at the region's edge. Only links come from other regions' splits.
  if (entry.half && !entry.name.contains('=') &&
      entry.half->row != (entry.half->top ? region.start_key() : region.end_key())) {
    return Error(Code::kCorruption, "the reference {} in {} is damaged", Printable(entry.name), RegionPath(region));
  }
  ASSIGN_OR_RETURN(const FileHome home, FileHome::Of(region, entry.name));
  entry.name = home.BorrowedName(entry.half);
  return entry;
}

bool Overlap(const RegionInfo& a, const RegionInfo& b) {
  return (a.end_key().empty() || b.start_key() < a.end_key()) && (b.end_key().empty() || a.start_key() < b.end_key());
}

// References and links hold no cells of their own.
StatusOr<bool> HasOwnFiles(FileSystem& fs, const std::string& region_folder) {
  ASSIGN_OR_RETURN(const std::vector<std::string> families, fs.List(region_folder));
  for (const std::string& family : families) {
    if (family.starts_with('.') || family == "recovered.edits") continue;
    ASSIGN_OR_RETURN(const std::vector<std::string> files, fs.List(JoinPath(region_folder, family)));
    if (!std::ranges::all_of(files, IsBorrowed)) return true;
  }
  return false;
}

// Whether a folder that hbase:meta does not know may be of a region that took over from those that it does. A region's
// id is the time when it was made, and is above its parents'.
bool MayHaveLaterWrites(FileSystem& fs, const std::string& folder, const std::vector<RegionInfo>& known) {
  if (const StatusOr<bool> has_files = HasOwnFiles(fs, folder); has_files.ok() && !*has_files) return false;
  const StatusOr<RegionInfo> stray = ReadRegionInfo(fs, folder);
  return !stray.ok() || std::ranges::any_of(known, [&](const RegionInfo& region) {
    return Overlap(region, *stray) && region.id() <= stray->id();
  });
}

class Surveyor {
 public:
  Surveyor(FileSystem& fs, const HBaseLogs& logs, Cargo& cargo, Findings& findings)
      : fs_(fs), logs_(logs), cargo_(cargo), findings_(findings) {}

  StatusOr<Plan> Run(const MigrateOptions& options) {
    logs_.CheckServers(findings_);
    RETURN_IF_ERROR(logs_.CheckRegion(RegionInfo::Meta(), {.families = {{"info"}, {"table"}}}, findings_));
    if (!findings_.Has(Remedy::kStopCleanly)) RETURN_IF_ERROR(CheckMetaWasClosed());
    StatusOr<HBaseCatalog> read = HBaseCatalog::Read(fs_);
    findings_.AddFailure("HBase's own tables", read.status());
    trusts_meta_ = read.ok() && !findings_.Has(Remedy::kStopCleanly) && !findings_.Has(Remedy::kFindLogs);
    if (read.ok()) hbase_ = *std::move(read);
    if (hbase_.tables.empty()) Disagree("hbase:meta lists no table, not even HBase's own");

    RETURN_IF_ERROR(AddTables(options.skipped_tables));
    for (const auto& [name, configuration] : hbase_.namespaces) plan_.catalog.namespaces[name] = configuration;
    AddGrants();
    RETURN_IF_ERROR(AddSnapshots(options.skipped_snapshots));
    return std::move(plan_);
  }

 private:
  // Until its log is replayed, the files of hbase:meta are behind.
  void Disagree(std::string what) {
    if (trusts_meta_) findings_.Add(Remedy::kRepairMeta, std::move(what));
  }

  Status CheckMetaWasClosed() {
    BlockCache no_cache(0);
    uint64_t flushed = 1;                      // The marker of a new one that is still open.
    const auto ignore = [](const Status&) {};  // Reading its rows reports these.
    for (const auto& file : OpenHBaseStore(fs_, no_cache, {}, RegionInfo::Meta(), "info", ignore)) {
      flushed = std::max(flushed, file->sequence_id());
    }
    return logs_.CheckClosedAfter(RegionInfo::Meta(), static_cast<int64_t>(flushed), findings_);
  }

  Status CheckLogs(const RegionInfo& region, const TableSchema& schema) const {
    RETURN_IF_ERROR(logs_.CheckRegion(region, schema, findings_));
    const auto opened = hbase_.opened_at.find(region.encoded_name());
    if (!trusts_meta_ || opened == hbase_.opened_at.end()) return {};
    return logs_.CheckClosedAfter(region, opened->second - 1, findings_);  // That id was the first of its own.
  }

  Status AddTables(const std::vector<std::string>& skipped) {
    ASSIGN_OR_RETURN(const std::vector<TableName> folders, ListTableFolders(fs_));
    std::set<TableName> names(folders.begin(), folders.end());
    for (const auto& [name, table] : hbase_.tables) names.insert(name);
    for (const std::string& text : std::set(skipped.begin(), skipped.end())) {
      ASSIGN_OR_RETURN(const TableName name, TableName::Parse(text));
      if (names.erase(name) == 0) return Error(Code::kTableNotFound, "there is no table {} to skip", name.name());
    }
    for (const TableName& name : names) {
      findings_.AddFailure("table " + name.name(), name.is_system() ? CheckSystemTable(name) : AddTable(name));
    }
    return {};
  }

  Status CheckSystemTable(const TableName& name) {
    if (name.qualifier() != "namespace" && name.qualifier() != "acl") {
      if (name != TableName::Meta()) findings_.Note(name.name() + " stays behind, as Kasatka has no use for it");
      return {};
    }
    ASSIGN_OR_RETURN(const TableSchema schema, ReadTableDescriptor(fs_, name));
    for (const RegionInfo& region : hbase_.tables[name].regions) {
      RETURN_IF_ERROR(CheckLogs(region, schema));
    }
    return {};
  }

  Status AddTable(const TableName& name) {
    const HBaseCatalog::Table& known = hbase_.tables[name];
    RETURN_IF_ERROR(CheckFolders(name, known));
    TableEntry table{.state = static_cast<TableEntry::State>(known.state)};
    const StatusOr<TableSchema> schema = ReadTableDescriptor(fs_, name);
    if (known.regions.empty() && schema.status().code() == Code::kFileNotFound) return {};  // What a drop has left.
    ASSIGN_OR_RETURN(table.schema, schema);
    CheckSchema(table.schema, {}, findings_);
    CheckCoverage(name, known);
    if (known.state == TableState::kEnabling || known.state == TableState::kDisabling) {
      findings_.Add(Remedy::kStopCleanly, fmt::format("table {} is halfway between enabled and disabled", name.name()));
    }

    std::vector<Bequest> regions(known.regions.size());
    RETURN_IF_ERROR(ForEachAtOnce(regions.size(), [&](size_t i) {
      regions[i] = {known.regions[i], ReadRegion(known.regions[i], table.schema)};
      return CheckLogs(known.regions[i], table.schema);
    }));
    SettleStamps(name, regions);
    for (Bequest& one : regions) {
      RETURN_IF_ERROR(cargo_.Add(one, "table " + name.name()));
      RegionEntry& entry = table.regions.emplace_back(one.region, RegionEntry::State::kLive);
      // With no parents, the cleaner would not look for what it borrows.
      if (Borrows(one.manifest)) entry.parents = {one.region.encoded_name()};
      plan_.regions.push_back(std::move(one));
    }
    plan_.catalog.namespaces.try_emplace(std::string(name.name_space()));
    plan_.catalog.tables[name] = std::make_shared<TableEntry>(std::move(table));
    return {};
  }

  void CheckCoverage(const TableName& name, const HBaseCatalog::Table& table) {
    if (table.regions.empty()) return Disagree(fmt::format("table {} has no region", name.name()));
    std::optional<std::string> covered_to = "";  // Nothing once the last row is covered.
    for (const RegionInfo& region : table.regions) {
      if (!covered_to || region.start_key() < *covered_to) {
        Disagree(fmt::format("table {}: {} overlaps another region", name.name(), Printable(region.name())));
      } else if (region.start_key() != *covered_to) {
        Disagree(fmt::format("table {} has no region from '{}' to '{}'", name.name(), Printable(*covered_to),
                             Printable(region.start_key())));
      }
      if (!covered_to) continue;
      covered_to = region.end_key().empty() ? std::nullopt : std::optional(std::max(*covered_to, region.end_key()));
    }
    if (covered_to) Disagree(fmt::format("table {} has no region from '{}' on", name.name(), Printable(*covered_to)));
  }

  Status CheckFolders(const TableName& name, const HBaseCatalog::Table& table) {
    ASSIGN_OR_RETURN(const std::vector<std::string> listed, ListIfExists(fs_, TablePath(name)));
    std::set<std::string> folders(listed.begin(), listed.end());
    for (const RegionInfo& region : table.regions) {
      if (folders.erase(region.encoded_name()) > 0) continue;
      Disagree(fmt::format("table {}: {} has no folder", name.name(), Printable(region.name())));
    }
    for (const std::string& folder : folders) {
      if (!trusts_meta_ || folder.starts_with('.') || hbase_.parents.contains(folder)) continue;
      const std::string path = JoinPath(TablePath(name), folder);
      if (folder.size() == kEncodedNameLength && MayHaveLaterWrites(fs_, path, table.regions)) {
        Disagree(
            fmt::format("table {}: {} is no region in hbase:meta, but may hold later writes than those that are. "
                        "See that hbase:meta has lost no file; or, to give up its cells, move the folder away",
                        name.name(), Printable(path)));
      } else {
        findings_.Note(Printable(path) + " stays behind: it is no region in hbase:meta");
      }
    }
    return {};
  }

  // Its highest stamp is that of any cell.
  Manifest ReadRegion(const RegionInfo& region, const TableSchema& schema) const {
    const auto failed = [&](const Status& status) { findings_.AddFailure("table " + schema.name.name(), status); };
    BlockCache no_cache(0);
    Manifest manifest;
    for (const FamilySchema& family : schema.families) {
      Manifest::Store& store = manifest.stores[family.name];
      for (const auto& file : OpenHBaseStore(fs_, no_cache, schema, region, family.name, failed)) {
        manifest.sequence_id = std::max(manifest.sequence_id, file->sequence_id());
        if (file->info().last_key.empty()) continue;
        const StatusOr<Manifest::File> entry = EntryOf(region, *file);
        failed(entry.status());
        if (entry.ok()) store.files.push_back(*entry);
        const int64_t stamp = file->info().max_timestamp;
        manifest.highest_stamp = std::max(manifest.highest_stamp, stamp == INT64_MAX ? now_ : stamp);  // If unknown.
      }
    }
    for (auto& [family, store] : manifest.stores) store.flushed_sequence_id = manifest.sequence_id;
    manifest.history_floor = manifest.sequence_id;
    return manifest;
  }

  // Stamps in the future are clients', or a busy counter's, and must not move a region's clock.
  void SettleStamps(const TableName& name, std::vector<Bequest>& regions) {
    int64_t highest = 0;
    for (Bequest& one : regions) {
      highest = std::max(highest, one.manifest.highest_stamp);
      one.manifest.highest_stamp = std::min(one.manifest.highest_stamp, now_);
    }
    if (highest <= now_) return;
    findings_.Note(
        fmt::format("table {} has timestamps in the future, up to {}. As in HBase, a put or a delete with "
                    "no timestamp does not replace such a cell",
                    name.name(), highest));
  }

  // HBase keeps some for tables and namespaces that are gone.
  void AddGrants() {
    CatalogState& state = plan_.catalog;
    state.ChangeGrants([&](GrantSet& all) {
      for (const UserPermission& grant : hbase_.grants) {
        const AccessScope& scope = grant.permission.scope;
        if (scope.is_global() || state.namespaces.contains(scope.name_space) ||
            (scope.table && state.tables.contains(*scope.table))) {
          all.Add(grant);
        }
      }
    });
    if (const size_t count = state.grants->List().size(); count > 0) {
      findings_.Note(fmt::format("only a server with hbase.security.authorization=true enforces the {} from HBase",
                                 CountOf(count, "grant")));
    }
  }

  Status AddSnapshots(const std::vector<std::string>& skipped) {
    ASSIGN_OR_RETURN(std::vector<std::string> names, ListSnapshotNames(fs_));
    for (const std::string& name : std::set(skipped.begin(), skipped.end())) {
      if (std::erase(names, name) > 0) continue;
      return Error(Code::kSnapshotNotFound, "there is no snapshot {} to skip", Printable(name));
    }
    for (const std::string& name : names) plan_.snapshots[name] = SurveySnapshot(fs_, name, cargo_, findings_);
    return {};
  }

  FileSystem& fs_;
  const HBaseLogs& logs_;
  Cargo& cargo_;
  Findings& findings_;
  const int64_t now_ = SystemClock().WallMillis();
  HBaseCatalog hbase_;
  bool trusts_meta_ = false;
  Plan plan_;
};

}  // namespace

StatusOr<Plan> Survey(FileSystem& fs, const HBaseLogs& logs, const MigrateOptions& options, Cargo& cargo,
                      Findings& findings) {
  return Surveyor(fs, logs, cargo, findings).Run(options);
}

}  // namespace kasatka::migration
