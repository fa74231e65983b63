#include "tools/migration/copy_snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include "fs/files.h"
#include "master/snapshot_files.h"
#include "model/paths.h"
#include "tools/migration/snapshot_folder.h"

namespace kasatka::migration {
namespace {

constexpr std::string_view kStagingParent = ".copying";

Status CheckSource(const Root& source, const std::string& name) {
  RETURN_IF_ERROR(CheckSnapshotName(name));
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListSnapshotNames(source.fs()));
  if (std::ranges::count(names, name) > 0) return {};
  std::string known;
  for (const std::string& other : names) known += (known.empty() ? "" : ", ") + Printable(other);
  return Error(Code::kSnapshotNotFound, "there is no snapshot named {} in {}, which has {}", name, source.name(),
               known.empty() ? "none" : known);
}

// What we write is private. A server of another user's could then neither read it nor add to its own archive.
Status CheckSameUser(const Root& target) {
  struct stat data{};
  if (!target.is_local() || stat(JoinPath(target.path(), kDataPath).c_str(), &data) != 0 || data.st_uid == geteuid()) {
    return {};
  }
  return Error(Code::kInvalidArgument, "{} is another user's; run this as that one, as with sudo -u '#{}'",
               target.name(), data.st_uid);
}

Status CheckTarget(const Root& target) {
  if (target.kind() == RootKind::kHalfMigrated) {
    return Error(Code::kInvalidArgument, "a migration into {} has not finished", target.name());
  }
  if (target.kind() != RootKind::kOther) return CheckSameUser(target);
  return Error(Code::kInvalidArgument, "{} is not empty, and is neither a root directory nor a folder of snapshots",
               target.name());
}

// Fails if another has its name.
StatusOr<bool> IsInTarget(const Root& target, const std::string& name, const SnapshotFolder& folder) {
  if (!target.exists()) return false;
  const StatusOr<SnapshotFolder> there = SnapshotFolder::Read(target.fs(), name);
  if (there.status().code() == Code::kFileNotFound) return false;
  RETURN_IF_ERROR(there.status());
  if (*there == folder) return true;
  return Error(Code::kSnapshotExists,
               "{} has another snapshot named {}, or a damaged copy; to replace it, first delete {}/{}", target.name(),
               name, target.name(), SnapshotPath(name));
}

// In the order of HBase's ExportSnapshot. Both kinds of server keep the files of a snapshot that is under .tmp.
Status Deliver(Root& target, const std::string& name, const SnapshotFolder& folder, Cargo& cargo) {
  RETURN_IF_ERROR(target.Make());
  FileSystem& fs = target.fs();
  const std::string scratch = JoinPath(kStagingParent, name);
  RETURN_IF_ERROR(fs.Remove(scratch));
  RETURN_IF_ERROR(MakeDirectories(fs, scratch));
  Staging staging(fs, target.random(), scratch);
  const std::string unfinished = SnapshotPath(JoinPath(".tmp", name));
  RETURN_IF_ERROR(folder.Write(staging, unfinished));
  RETURN_IF_ERROR(cargo.Deliver(staging));
  ASSIGN_OR_RETURN(const bool is_there, IsInTarget(target, name, folder));
  RETURN_IF_ERROR(is_there ? staging.Discard(unfinished) : CommitRename(fs, unfinished, SnapshotPath(name)));
  RETURN_IF_ERROR(fs.Remove(scratch));
  return fs.RemoveIfEmpty(std::string(kStagingParent));
}

}  // namespace

Status CopySnapshot(const CopySnapshotOptions& options, const Config& config) {
  WarnOfUnusedSettings(options);
  ASSIGN_OR_RETURN(const Route route, Route::Find(options, config));
  RETURN_IF_ERROR(CheckSource(*route.from, options.name));
  RETURN_IF_ERROR(CheckTarget(*route.to));
  Findings findings;
  Cargo cargo(route, Linking::kNever);  // A second name for the same bytes is no backup.
  const SnapshotFolder folder = SurveySnapshot(route.from->fs(), options.name, cargo, findings);
  if (!folder.files.empty()) RETURN_IF_ERROR(IsInTarget(*route.to, options.name, folder).status());
  cargo.Check(options.no_verify ? Scrutiny::kOfTags : Scrutiny::kOfEveryBlock, findings);
  RETURN_IF_ERROR(findings.Report());
  if (!options.dry_run) RETURN_IF_ERROR(Deliver(*route.to, options.name, folder, cargo));
  fmt::print("{} the snapshot {} to {}; {}\n", options.dry_run ? "would copy" : "copied", options.name,
             route.to->name(), cargo.Summary());
  return {};
}

}  // namespace kasatka::migration
