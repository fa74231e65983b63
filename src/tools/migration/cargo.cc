#include "tools/migration/cargo.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/plural.h"
#include "base/settings.h"
#include "base/text.h"
#include "fs/files.h"
#include "fs/local_file.h"
#include "model/paths.h"

namespace kasatka::migration {
namespace {

constexpr int kMaxTries = 3;

std::string NearestExisting(std::filesystem::path path) {
  while (access(path.c_str(), F_OK) != 0 && path.has_relative_path()) path = path.parent_path();
  return path;
}

// Another user's file stays that user's, so the server might not be able to read it.
bool CanLink(const std::string& file, const std::string& folder) {
  struct stat from{};
  struct stat to{};
  return stat(file.c_str(), &from) == 0 && stat(folder.c_str(), &to) == 0 && from.st_dev == to.st_dev &&
         from.st_uid == geteuid();
}

void CheckRoom(const std::string& folder, uint64_t bytes, Findings& findings) {
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    findings.Add(Remedy::kTarget, std::string(SystemError("write to", Printable(folder)).message()));
  }
  std::error_code unknown;
  if (const uint64_t free = std::filesystem::space(folder, unknown).available; !unknown && free < bytes) {
    findings.Add(Remedy::kTarget, fmt::format("{} is to be copied, and the disk of {} has {} free",
                                              FormatByteSize(bytes), Printable(folder), FormatByteSize(free)));
  }
}

bool HasOtherNames(const std::string& file) {
  struct stat found{};
  return stat(file.c_str(), &found) == 0 && found.st_nlink > 1;
}

Status VetFile(std::unique_ptr<ReadableFile> file, std::string_view family, Scrutiny scrutiny) {
  BlockCache index_cache(16 * kMiB);
  ASSIGN_OR_RETURN(const auto reader, HFileReader::Open(std::move(file), index_cache));
  return VetForeignFile(*reader, family, scrutiny);
}

// A running server removes the empty folders of its archive.
Status MoveToArchive(FileSystem& fs, const std::string& staged, const std::string& path) {
  Status status(Code::kFileNotFound);
  for (int tries = 0; tries < kMaxTries && status.code() == Code::kFileNotFound; ++tries) {
    status = MakeDirectories(fs, ParentOf(ArchivedPath(path)));
    if (status.ok()) status = CommitRename(fs, staged, ArchivedPath(path));
  }
  return status;
}

}  // namespace

Status Cargo::Add(const Bequest& holder, const std::string& owner) {
  for (const auto& [family, store] : holder.manifest.stores) {
    for (const Manifest::File& entry : store.files) {
      ASSIGN_OR_RETURN(FileHome home, FileHome::Of(holder.region, entry.name));
      const auto [place, is_new] = by_path_.try_emplace(home.Path(family), files_.size());
      if (is_new) files_.push_back({.home = std::move(home), .family = family, .size = entry.size});
      files_[place->second].owners.insert(owner);
    }
  }
  return {};
}

StatusOr<std::unique_ptr<ReadableFile>> Cargo::OpenInTarget(const File& file) const {
  if (!route_.to->exists()) return Status(Code::kFileNotFound);
  return file.home.Open(route_.to->fs(), file.family);
}

bool Cargo::IsLiveInTarget(const File& file) const {
  return route_.to->fs().Open(file.home.Path(file.family)).status().code() != Code::kFileNotFound;
}

Status Cargo::Find(File& file, const std::string& target_disk) const {
  ASSIGN_OR_RETURN(const auto source, file.home.Open(route_.from->fs(), file.family));
  if (file.size != 0 && file.size != source->size()) {
    return Error(Code::kCorruption, "{} has {} bytes, but was written with {}", source->name(), source->size(),
                 file.size);
  }
  file.size = source->size();
  const bool may_link = linking_ == Linking::kWherePossible && route_.from->is_local() && route_.to->is_local();
  file.way = may_link && CanLink(source->name(), target_disk) ? Way::kLink : Way::kCopy;
  return {};
}

Status Cargo::Vet(File& file, Scrutiny scrutiny, Stage& stage, Findings& findings) const {
  auto there = OpenInTarget(file);
  const bool drops_links =  // See Takeover::DropLinks.
      linking_ == Linking::kNever && route_.to->is_local() && route_.to->kind() == RootKind::kHalfMigrated;
  if (there.status().code() == Code::kFileNotFound || (there.ok() && drops_links && HasOtherNames((*there)->name()))) {
    ASSIGN_OR_RETURN(auto source, file.home.Open(route_.from->fs(), file.family));
    return VetFile(stage.Watch(std::move(source)), file.family, scrutiny);
  }
  RETURN_IF_ERROR(there.status());
  const std::string name = (*there)->name();
  const bool is_same_size = (*there)->size() == file.size;
  auto watched = stage.Watch(*std::move(there));
  const bool is_trusted = is_same_size && scrutiny != Scrutiny::kOfEveryBlock;
  const Status damage = is_trusted ? Status() : VetFile(std::move(watched), file.family, Scrutiny::kOfEveryBlock);
  if (damage.ok()) {
    file.way = Way::kIsThere;
    if (!is_same_size) findings.Add(Remedy::kTarget, Printable(name) + " is whole, but is not the file of the source");
    return {};
  }
  // Whatever was asked for, a file gives way only to one that is known to be good.
  ASSIGN_OR_RETURN(auto source, file.home.Open(route_.from->fs(), file.family));
  RETURN_IF_ERROR(VetFile(std::move(source), file.family, Scrutiny::kOfEveryBlock));
  PlanRepair(file, name, damage, findings);
  return {};
}

void Cargo::PlanRepair(File& file, const std::string& name, const Status& damage, Findings& findings) const {
  const bool is_live = IsLiveInTarget(file);
  // HBase would serve a file that came back to a region's folder just after a compaction had retired it.
  if (is_live && route_.to->kind() == RootKind::kHBase) {
    findings.Add(Remedy::kTarget, fmt::format("{} is damaged. Disable the table {} in HBase, move that file away, run "
                                              "this again, and restore the snapshot",
                                              Printable(name), file.home.table.name()));
    return;
  }
  file.way = Way::kRepair;
  findings.Note(fmt::format("a good copy replaces a damaged file in the target: {}", damage.message()));
  if (route_.to->kind() == RootKind::kKasatka) {
    findings.Note("a table that has a damaged file open reads the good copy once it is disabled and enabled");
  }
}

void Cargo::Check(Scrutiny scrutiny, Findings& findings) {
  const std::string target_disk = route_.to->is_local() ? NearestExisting(route_.to->path()) : "";
  std::ignore = ForEachAtOnce(files_.size(), [&](size_t i) {
    files_[i].Blame(Find(files_[i], target_disk), findings);
    return Status();
  });
  std::vector<File*> found;
  uint64_t bytes = 0;
  for (File& file : files_) {
    if (file.way == Way::kUnknown) continue;
    found.push_back(&file);
    bytes += file.size;
  }
  Stage stage("checking", found.size(), bytes);
  std::ignore = ForEachAtOnce(found.size(), [&](size_t i) {
    found[i]->Blame(Vet(*found[i], scrutiny, stage, findings), findings);
    return Status();
  });

  uint64_t bytes_to_copy = 0;
  for (const File& file : files_) bytes_to_copy += file.way == Way::kCopy || file.way == Way::kRepair ? file.size : 0;
  if (route_.to->is_local()) CheckRoom(target_disk, bytes_to_copy, findings);
}

Status Cargo::Transfer(File& file, const ReadableFile& source, const std::string& staged) const {
  FileSystem& fs = route_.to->fs();
  const std::string path = JoinPath(route_.to->path(), staged);
  if (file.way == Way::kLink &&
      linkat(AT_FDCWD, source.name().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) {
    return fs.Sync(staged);  // HBase does not.
  }
  if (file.way == Way::kLink) file.way = Way::kCopy;
  return CopyFile(source, fs, staged);
}

// Readers look in the region's folder first. If a server of ours retires the damaged file at this very moment, the good
// one is still found there, and is retired in turn when the region next opens, since no manifest names it.
Status Cargo::Install(const File& file, const std::string& staged) const {
  FileSystem& fs = route_.to->fs();
  const std::string path = file.home.Path(file.family);
  if (file.way == Way::kRepair && IsLiveInTarget(file)) {
    if (Status status = CommitRename(fs, staged, path); status.code() != Code::kFileNotFound) return status;
  }
  return MoveToArchive(fs, staged, path);
}

Status Cargo::Deliver(Staging& staging) {
  std::vector<File*> due;
  uint64_t bytes = 0;
  for (File& file : files_) {
    // Nothing has kept a running server from deleting it until now.
    if (file.way == Way::kIsThere && !OpenInTarget(file).ok()) file.way = Way::kCopy;
    if (file.way == Way::kIsThere) continue;
    due.push_back(&file);
    bytes += file.size;
  }
  std::ranges::sort(due, std::greater(), &File::size);  // So that no thread is left alone with a large one.
  Stage stage("copying", due.size(), bytes);
  return ForEachAtOnce(due.size(), [&](size_t i) -> Status {
    File& file = *due[i];
    ASSIGN_OR_RETURN(auto source, file.home.Open(route_.from->fs(), file.family));
    const std::string staged = staging.NewPath();
    Status status = Transfer(file, *stage.Watch(std::move(source)), staged);
    if (status.ok()) status = Install(file, staged);
    if (!status.ok()) std::ignore = staging.fs().Remove(staged);
    return status;
  });
}

std::string Cargo::Summary() const {
  uint64_t bytes = 0;
  for (const File& file : files_) bytes += file.size;
  std::string text = fmt::format("{}, {}", CountOf(files_.size(), "file"), FormatByteSize(bytes));
  const char* separator = ":";
  for (const auto& [way, word] : {std::pair(Way::kLink, "linked"),
                                  {Way::kCopy, "copied"},
                                  {Way::kRepair, "repaired"},
                                  {Way::kIsThere, "already there"}}) {
    const auto count = std::ranges::count(files_, way, &File::way);
    if (count > 0) text += fmt::format("{} {} {}", std::exchange(separator, ","), WithCommas(count), word);
  }
  return text;
}

}  // namespace kasatka::migration
