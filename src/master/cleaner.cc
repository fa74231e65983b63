#include "master/cleaner.h"

#include "base/logging.h"
#include "fs/files.h"
#include "master/snapshot_files.h"
#include "model/paths.h"
#include "region/file_names.h"

namespace kasatka {
namespace {

constexpr Milliseconds kMinDelay{500};
constexpr Milliseconds kRetryDelay{60'000};
constexpr int kRestPerWork = 20;  // So that however many snapshots there are, passes take a small share of a core.

// Returns whether it borrows any.
StatusOr<bool> Spare(const Bequest& holder, std::set<std::string>& files) {
  bool borrows = false;
  for (const auto& [family, store] : holder.manifest.stores) {
    for (const Manifest::File& file : store.files) {
      ASSIGN_OR_RETURN(const FileHome home, FileHome::Of(holder.region, file.name));
      files.erase(ArchivedPath(home.Path(family)));
      borrows |= IsBorrowed(file.name);
    }
  }
  return borrows;
}

}  // namespace

Cleaner::Cleaner(const Runtime& runtime, Catalog& catalog, std::optional<Milliseconds> grace)
    : runtime_(runtime), catalog_(catalog), grace_(grace), passes_(runtime.chores, [this] { return RunPass(); }) {}

void Cleaner::Start() {
  started_ = true;
  Wake();
}

void Cleaner::Wake() {
  if (started_) passes_.RunWithin(std::max(delay_.load(), kMinDelay));
}

std::optional<Milliseconds> Cleaner::RunPass() {
  if (!catalog_.State()->IsOn(Switch::kCleaner)) return std::nullopt;
  const Instant start = runtime_.clock.Now();
  const Status status = Clean();
  const auto rest = std::chrono::duration_cast<Milliseconds>(runtime_.clock.Now() - start) * kRestPerWork;
  delay_ = status.ok() ? std::min(rest, kRetryDelay) : kRetryDelay;
  if (!status.ok()) LogWarning("cannot clean the archive: {}", status.message());
  if (status.ok() && !grace_) return std::nullopt;
  return std::max(delay_.load(), std::clamp(grace_.value_or(kRetryDelay) / 2, kMinDelay, kRetryDelay));
}

Status Cleaner::Clean() {
  const MutexLock lock(hold_);
  Paths files;
  std::vector<std::string> folders;
  RETURN_IF_ERROR(ListArchive(ArchivedPath(kDataPath), DataLevel::kAll, files, folders));
  if (!files.empty()) RETURN_IF_ERROR(SpareThoseOfSnapshots(files));
  if (!files.empty()) RETURN_IF_ERROR(SpareThoseOfRegions(files));
  SpareThoseInGrace(files);
  for (const std::string& file : files) RETURN_IF_ERROR(catalog_.staging().Discard(file));
  for (const std::string& folder : folders) RETURN_IF_ERROR(runtime_.fs.RemoveIfEmpty(folder));
  return {};
}

// Each folder comes after those within it.
Status Cleaner::ListArchive(const std::string& path, DataLevel level, Paths& files, std::vector<std::string>& folders) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(runtime_.fs, path));
  for (const std::string& name : names) {
    if (level == DataLevel::kFamily || name.starts_with('.')) {
      files.insert(JoinPath(path, name));
    } else {
      RETURN_IF_ERROR(ListArchive(JoinPath(path, name), LevelBelow(level), files, folders));
    }
  }
  folders.push_back(path);
  return {};
}

void Cleaner::SpareThoseInGrace(Paths& files) {
  const Instant now = runtime_.clock.Now();
  std::erase_if(needless_since_, [&](const auto& entry) { return !files.contains(entry.first); });
  for (auto file = files.begin(); grace_ && file != files.end();) {
    const Instant since = needless_since_.try_emplace(*file, now).first->second;
    file = now - since < *grace_ ? files.erase(file) : std::next(file);
  }
}

Status Cleaner::SpareThoseOfSnapshots(Paths& files) {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListAllSnapshotPaths(runtime_.fs));
  // Else a power cut might bring back one that has been deleted.
  if (Status synced = runtime_.fs.Sync(std::string(kSnapshotsPath));
      !synced.ok() && synced.code() != Code::kFileNotFound)
    return synced;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const SnapshotContents contents, ReadSnapshotContents(runtime_.fs, path));
    for (const Bequest& region : contents.regions) RETURN_IF_ERROR(Spare(region, files).status());
  }
  return {};
}

Status Cleaner::SpareThoseOfRegions(Paths& files) {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  RETURN_IF_ERROR(catalog_.AwaitDurable());
  std::set<std::string> done_borrowing;
  for (const auto& [name, table] : state->tables) {
    if (table->state == TableEntry::State::kDeleting) continue;
    for (const RegionEntry& region : table->regions) {
      // What a new region is to borrow, its parents or its snapshot still have.
      if (region.parents.empty() || region.state == RegionEntry::State::kNew) continue;
      if (!done_borrowing_.contains(region.info.encoded_name())) {
        StatusOr<Manifest> manifest = RegionDirectory(catalog_.staging(), region.info).ReadManifest();
        if (manifest.status().code() == Code::kFileNotFound && region.state == RegionEntry::State::kRetired) continue;
        RETURN_IF_ERROR(manifest.status());
        RETURN_IF_ERROR(
            runtime_.fs.Sync(RegionPath(region.info)));  // Else a power cut might bring back an earlier one.
        ASSIGN_OR_RETURN(const bool borrows, Spare({region.info, *std::move(manifest)}, files));
        if (borrows) continue;
      }
      done_borrowing.insert(region.info.encoded_name());
    }
  }
  done_borrowing_ = std::move(done_borrowing);
  return {};
}

}  // namespace kasatka
