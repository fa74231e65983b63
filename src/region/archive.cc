#include "region/archive.h"

#include "fs/files.h"
#include "model/paths.h"

namespace kasatka {
namespace {

// The cleaner may remove an empty folder just after it was made.
constexpr int kMaxTries = 3;

StatusOr<bool> Exists(FileSystem& fs, const std::string& path, DataLevel level) {
  Status status = level == DataLevel::kFile ? fs.Open(path).status() : fs.List(path).status();
  if (status.ok() || status.code() == Code::kFileNotFound) return status.ok();
  return status;
}

// A folder that exists may not be durable, if its maker died or is still at work. So each is synced every time.
Status Move(FileSystem& fs, const std::string& from, DataLevel level) {
  const std::string to = ArchivedPath(from);
  Status status(Code::kFileNotFound);
  for (int tries = 0; tries < kMaxTries && status.code() == Code::kFileNotFound; ++tries) {
    status = MakeDirectories(fs, ParentOf(to));
    if (status.ok()) status = CommitRename(fs, from, to);
  }
  if (status.code() != Code::kFileNotFound) return status;
  // The last owner may have woken from a pause, and moved it first.
  ASSIGN_OR_RETURN(const bool exists, Exists(fs, from, level));
  return exists ? status : Status();
}

}  // namespace

Status Archive(Staging& staging, const std::string& path, DataLevel level) {
  FileSystem& fs = staging.fs();
  ASSIGN_OR_RETURN(const bool exists, Exists(fs, path, level));
  // Whoever chose this path did so while it was the owner, and what no manifest names then is never named later.
  RETURN_IF_ERROR(staging.CheckNotFenced());
  if (!exists) return MakeAbsenceDurable(fs, path);
  ASSIGN_OR_RETURN(const bool taken, Exists(fs, ArchivedPath(path), level));
  // A table's name may be used again, so its folder goes only through the staging directory.
  if (level == DataLevel::kFile || (!taken && level < DataLevel::kTable)) return Move(fs, path, level);

  ASSIGN_OR_RETURN(const std::vector<std::string> names, fs.List(path));
  for (const std::string& name : names) {
    if (!name.starts_with('.')) RETURN_IF_ERROR(Archive(staging, JoinPath(path, name), LevelBelow(level)));
  }
  return staging.Discard(path);
}

}  // namespace kasatka
