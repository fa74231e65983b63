#include "tools/migration/snapshot_folder.h"

#include "base/clock.h"
#include "fs/files.h"
#include "master/snapshot_files.h"
#include "tools/migration/schema_check.h"

namespace kasatka::migration {

StatusOr<SnapshotFolder> SnapshotFolder::Read(FileSystem& fs, const std::string& name) {
  SnapshotFolder folder;
  ASSIGN_OR_RETURN(const std::vector<std::string> files, fs.List(SnapshotPath(name)));
  for (const std::string& file : files) {
    if (file.ends_with(".crc")) continue;  // Hadoop's, on a local disk.
    ASSIGN_OR_RETURN(folder.files[file], ReadFile(fs, JoinPath(SnapshotPath(name), file)));
  }
  return folder;
}

Status SnapshotFolder::Write(Staging& staging, const std::string& path) const {
  RETURN_IF_ERROR(MakeDirectories(staging.fs(), ParentOf(path)));
  return staging.PublishDirectory(path, [&](const std::string& folder) -> Status {
    for (const auto& [name, bytes] : files) RETURN_IF_ERROR(WriteFile(staging.fs(), JoinPath(folder, name), bytes));
    return {};
  });
}

SnapshotFolder SurveySnapshot(FileSystem& fs, const std::string& name, Cargo& cargo, Findings& findings) {
  const std::string owner = "snapshot " + Printable(name);
  SnapshotFolder folder;
  const auto survey = [&]() -> Status {
    const StatusOr<SnapshotInfo> info = ReadSnapshotInfo(fs, name);
    if (info.status().code() == Code::kSnapshotNotFound) {
      return Error(Code::kFileNotFound, "{}/.snapshotinfo is missing", SnapshotPath(name));
    }
    RETURN_IF_ERROR(info.status());
    if (info->IsExpired(SystemClock().WallMillis())) {
      findings.Note(owner + " has outlived its TTL, so a server will delete it");
    }
    ASSIGN_OR_RETURN(const SnapshotContents contents, ReadSnapshotContents(fs, SnapshotPath(name)));
    CheckSchema(contents.schema, name, findings);
    for (const Bequest& region : contents.regions) RETURN_IF_ERROR(cargo.Add(region, owner));
    ASSIGN_OR_RETURN(folder, SnapshotFolder::Read(fs, name));
    return {};
  };
  findings.AddFailure(owner, survey());
  return folder;
}

}  // namespace kasatka::migration
