#include "master/inspection.h"

#include <algorithm>

#include "base/parallel.h"
#include "fs/files.h"
#include "master/root_directory.h"
#include "master/snapshot_files.h"
#include "master/table_folders.h"
#include "model/paths.h"

namespace kasatka {
namespace {

constexpr size_t kRegionsAtOnce = 8;
constexpr int kTriesAtFiles = 3;  // A compaction may replace one between the manifest and the look for it.

std::string WhyNotServed(const Placement& placement, const Servers& servers) {
  if (!placement.trouble.ok()) return std::string(placement.trouble.message());
  if (!placement.server) return "it is waiting for a server";
  const std::string server = placement.server->ToString();
  if (!servers.Find(*placement.server)) return fmt::format("{} has died, and its log is being recovered", server);
  return fmt::format("it is opening on {}", server);
}

// Only regions that have not moved while the servers were asked are compared with what those say.
void InspectServing(Master& master, std::vector<std::string>& problems) {
  std::map<std::string, int64_t> opened_before;
  master.assigner().Read([&](const Placements& all) {
    for (const auto& [name, placement] : all) opened_before[name] = placement.opened_millis;
  });
  const LoadsByServer loads = CollectLoads(master.servers(), master.runtime().helpers);
  std::set<std::pair<std::string_view, ServerName>> reported;
  for (const auto& [server, regions] : loads) {
    for (const RegionLoad& load : regions) reported.emplace(load.region.encoded_name(), server);
  }
  master.assigner().Read([&](const Placements& all) {
    for (const auto& [name, placement] : all) {
      if (placement.goal != Placement::Goal::kOpen) {
        if (placement.trouble.ok()) continue;
        problems.push_back(
            fmt::format("{} cannot be closed: {}", Printable(placement.region.name()), placement.trouble.message()));
        continue;
      }
      std::string why;
      if (!placement.is_open || !placement.server || !master.servers().Find(*placement.server)) {
        why = WhyNotServed(placement, master.servers());
      } else if (!loads.contains(*placement.server)) {
        why = fmt::format("{} does not answer", placement.server->ToString());
      } else if (!placement.busy && opened_before[name] == placement.opened_millis &&
                 !reported.contains({name, *placement.server})) {
        why = fmt::format("{} does not have it", placement.server->ToString());
      }
      if (!why.empty())
        problems.push_back(fmt::format("{} is not served: {}", Printable(placement.region.name()), why));
    }
  });
}

StatusOr<size_t> CountFiles(Staging& staging, const RegionInfo& region) {
  ASSIGN_OR_RETURN(const Manifest manifest, RegionDirectory(staging, region).ReadManifest());
  RETURN_IF_ERROR(ReadRegionInfo(staging.fs(), RegionPath(region)).status());
  BlockCache no_cache(0);
  size_t files = 0;
  for (const auto& [family, store] : manifest.stores) {
    for (const Manifest::File& file : store.files) {
      RETURN_IF_ERROR(StoreFile::Open(staging.fs(), no_cache, region, family, file, Caching::kNever).status());
      ++files;
    }
  }
  return files;
}

Status InspectTable(Master& master, const TableEntry& table, Inspection& inspection) {
  std::vector<StatusOr<size_t>> counts(table.regions.size(), 0U);
  RunInParallel(master.runtime().helpers, counts.size(), kRegionsAtOnce, [&](size_t i) {
    for (int tries = 0; tries == 0 || (tries < kTriesAtFiles && !counts[i].ok()); ++tries) {
      counts[i] = CountFiles(master.catalog().staging(), table.regions[i].info);
    }
  });
  std::set<std::string_view> known;
  for (size_t i = 0; i < counts.size(); ++i) {
    const RegionEntry& region = table.regions[i];
    const std::string name = Printable(region.info.name());
    known.insert(region.info.encoded_name());
    if (counts[i].status().code() == Code::kUnavailable)
      return counts[i].status().WithContext("its files cannot be checked");
    inspection.files += counts[i].ok() ? *counts[i] : 0;
    if (!counts[i].ok())
      inspection.problems.push_back(fmt::format("{} lacks a file: {}", name, counts[i].status().message()));
    if (region.unassigned) inspection.problems.push_back(name + " is not served: it was unassigned; assign it");
  }
  master.assigner().Read([&](const Placements& all) {
    for (const RegionInfo& region : table.RequireEnabled().ok() ? table.AssignedRegions() : std::vector<RegionInfo>()) {
      const auto found = all.find(region.encoded_name());
      if (found != all.end() && found->second.goal == Placement::Goal::kOpen) continue;
      inspection.problems.push_back(
          Printable(region.name()) +
          " is not served: a change that failed has closed it, and the master's log says why");
    }
  });
  if (const Status read = ReadTableDescriptor(master.runtime().fs, table.schema.name).status(); !read.ok()) {
    inspection.problems.push_back(fmt::format("{}. Altering the table writes it again", read.message()));
  }
  const std::string path = TablePath(table.schema.name);
  ASSIGN_OR_RETURN(const std::vector<std::string> folders, master.runtime().fs.List(path));
  for (const std::string& folder : folders) {
    if (folder.starts_with('.') || known.contains(folder)) continue;
    inspection.problems.push_back(fmt::format("{} is no region of the catalog", Printable(JoinPath(path, folder))));
  }
  return {};
}

// A table is in the catalog from before its folder is made until that is gone.
Status FindStrayTables(Master& master, std::vector<std::string>& problems) {
  FileSystem& fs = master.runtime().fs;
  const std::shared_ptr<const CatalogState> before = master.catalog().State();
  ASSIGN_OR_RETURN(const std::vector<TableName> tables, ListTableFolders(fs));
  for (const TableName& table : tables) {
    if (before->tables.contains(table) || master.catalog().State()->tables.contains(table)) continue;
    if (fs.List(TablePath(table)).ok()) problems.push_back(TablePath(table) + " is no table of the catalog");
  }
  return {};
}

Status InspectSnapshots(FileSystem& fs, std::vector<std::string>& problems) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListSnapshotNames(fs));
  for (const std::string& name : names) {
    Status status = ReadSnapshotInfo(fs, name).status();
    status.Update(ReadSnapshotContents(fs, SnapshotPath(name)).status());
    if (status.ok() || !fs.List(SnapshotPath(name)).ok()) continue;  // It may just have been deleted.
    problems.push_back(fmt::format("the snapshot {} cannot be restored: {}", Printable(name), status.message()));
  }
  return {};
}

}  // namespace

Inspection Inspect(Master& master) {
  Inspection inspection;
  InspectServing(master, inspection.problems);
  std::ranges::sort(inspection.problems);
  if (const Status own = RegionDirectory(master.catalog().staging(), Catalog::OwnRegion()).ReadManifest().status();
      !own.ok()) {
    inspection.problems.push_back(fmt::format("the catalog cannot be read: {}", own.message()));
    if (own.code() == Code::kUnavailable) return inspection;
  }
  for (const auto state = master.catalog().State(); const auto& [name, entry] : state->tables) {
    const Status status =
        master.tables().Read(name, [&](const TableEntry& table) { return InspectTable(master, table, inspection); });
    if (status.code() == Code::kTableNotFound) continue;
    ++inspection.tables;
    inspection.regions += entry->regions.size();
    if (!status.ok()) inspection.problems.push_back(fmt::format("table {}: {}", name.name(), status.message()));
  }
  Status status = FindStrayTables(master, inspection.problems);
  status.Update(InspectSnapshots(master.runtime().fs, inspection.problems));
  if (!status.ok()) inspection.problems.emplace_back(status.message());
  return inspection;
}

}  // namespace kasatka
