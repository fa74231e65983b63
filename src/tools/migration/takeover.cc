#include "tools/migration/takeover.h"

#include <absl/cleanup/cleanup.h>

#include <filesystem>

#include "base/checksum.h"
#include "fs/files.h"
#include "fs/local_file.h"
#include "master/snapshot_files.h"
#include "master/table_folders.h"
#include "model/paths.h"
#include "regionserver/log_directories.h"
#include "tools/migration/stage.h"

namespace kasatka::migration {
namespace {

constexpr int kMarkerVersion = 1;
constexpr const char* kStagingFolder = ".migrating";

// What it borrows stays in the archive, or with the region that owns it.
Status WriteRegion(Staging& staging, const Bequest& one) {
  const RegionDirectory directory(staging, one.region);
  Manifest borrowed = one.manifest;
  for (auto& [family, store] : borrowed.stores) {
    std::erase_if(store.files, [](const Manifest::File& file) { return !IsBorrowed(file.name); });
  }
  RETURN_IF_ERROR(directory.Create(borrowed));
  for (const auto& [family, store] : one.manifest.stores) {
    const std::string archived = ArchivedPath(JoinPath(RegionPath(one.region), family));
    for (const Manifest::File& file : store.files) {
      if (!IsBorrowed(file.name)) RETURN_IF_ERROR(directory.AddFile(JoinPath(archived, file.name), family, file.name));
    }
  }
  return directory.WriteManifest(one.manifest);
}

}  // namespace

Takeover::Takeover(Root& target, std::string_view source_id)
    : target_(target), marker_(fmt::format("{}\n{}\n", kMarkerVersion, Md5Hex(source_id))) {}

Status Takeover::Check() const { return CheckKind(target_.kind()); }

Status Takeover::CheckKind(RootKind kind) const {
  if (kind == RootKind::kEmpty) return {};
  if (kind != RootKind::kHalfMigrated) {
    return Error(Code::kInvalidArgument, "{} is not empty{}; --to needs an empty or new folder", target_.name(),
                 kind == RootKind::kKasatka ? ": it is already Kasatka's" : "");
  }
  ASSIGN_OR_RETURN(const std::string marker, ReadFile(target_.fs(), kMigrationFile));
  if (marker == marker_) return {};
  return Error(Code::kInvalidArgument,
               "{} holds an unfinished migration from another HBase, or by another release; finish that, or empty it",
               target_.name());
}

StatusOr<Staging> Takeover::Begin() {
  RETURN_IF_ERROR(target_.MakeAndLock());
  FileSystem& fs = target_.fs();
  ASSIGN_OR_RETURN(const RootKind kind, KindOfRoot(fs));  // The checks may have taken hours.
  RETURN_IF_ERROR(CheckKind(kind));
  RETURN_IF_ERROR(PublishUnstaged(fs, target_.random(), kMigrationFile, marker_));
  std::ignore = fs.SetMode("", kPrivateDirectory);  // Linked files keep their modes. A server sets this one again.
  RETURN_IF_ERROR(fs.Remove(kStagingFolder));
  RETURN_IF_ERROR(MakeDirectories(fs, kStagingFolder));
  Staging staging(fs, target_.random(), kStagingFolder);

  ASSIGN_OR_RETURN(const std::vector<TableName> tables, ListTableFolders(fs));
  for (const TableName& table : tables) RETURN_IF_ERROR(Archive(staging, TablePath(table), DataLevel::kTable));
  for (const std::string_view path : {kDataPath, kCatalogLogs, kSnapshotsPath}) {
    RETURN_IF_ERROR(staging.Discard(std::string(path)));
  }
  return staging;
}

Status Takeover::DropLinks() const {
  if (!target_.is_local()) return {};
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(target_.path(), error);
  while (!error && entry != end(entry)) {
    if (entry->is_regular_file(error) && entry->hard_link_count(error) > 1) std::filesystem::remove(*entry, error);
    if (!error) entry.increment(error);
  }
  return error ? SystemError("remove the hard links in", target_.name(), error.value()) : Status();
}

// It acts as a master, with no region server.
Status Takeover::WriteCatalogAndFolders(const Plan& plan) {
  ThreadPool threads("catalog", 8);
  const Runtime runtime{target_.fs(), SystemClock(), target_.random(), threads, threads,
                        threads,      threads,       threads,          threads};
  const ServerName name{.host = "migrate", .start_code = static_cast<uint64_t>(runtime.clock.WallMillis())};
  Catalog catalog(runtime, name, nullptr, [] { return Status(); });
  Cleaner idle_cleaner(runtime, catalog, std::nullopt);
  const absl::Cleanup stop = [&] { threads.Stop(); };
  RETURN_IF_ERROR(catalog.Open(plan.catalog).status());

  TableFolders folders(runtime, catalog, idle_cleaner);
  for (const auto& [table, entry] : plan.catalog.tables) RETURN_IF_ERROR(folders.WriteDescriptor(entry->schema));
  Staging& staging = catalog.staging();
  RETURN_IF_ERROR(ForEachAtOnce(plan.regions.size(), [&](size_t i) { return WriteRegion(staging, plan.regions[i]); }));
  for (const auto& [snapshot, folder] : plan.snapshots) RETURN_IF_ERROR(folder.Write(staging, SnapshotPath(snapshot)));
  return catalog.Stop();
}

Status Takeover::Finish(const Plan& plan) {
  FileSystem& fs = target_.fs();
  RETURN_IF_ERROR(WriteCatalogAndFolders(plan));
  RETURN_IF_ERROR(fs.Remove(kStagingFolder));
  RETURN_IF_ERROR(MarkRootDirectory(fs, target_.random()));
  RETURN_IF_ERROR(fs.Remove(kMigrationFile));
  return fs.Sync("");
}

}  // namespace kasatka::migration
