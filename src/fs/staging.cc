#include "fs/staging.h"

#include <absl/cleanup/cleanup.h>

#include "fs/files.h"

namespace kasatka {
namespace {

Status PublishThrough(FileSystem& fs, const std::string& staged, const std::string& path, std::string_view bytes) {
  Status status = WriteFile(fs, staged, bytes);
  if (status.ok()) status = CommitRename(fs, staged, path);
  if (!status.ok()) std::ignore = fs.Remove(staged);
  return status;
}

}  // namespace

Status PublishUnstaged(FileSystem& fs, Random& random, const std::string& name, std::string_view bytes) {
  return PublishThrough(fs, fmt::format(".{}.{}", name, random.HexId()), name, bytes);
}

Status Staging::Publish(const std::string& path, std::string_view bytes) {
  return PublishThrough(fs_, NewPath(), path, bytes);
}

Status Staging::PublishDirectory(const std::string& path, const std::function<Status(const std::string&)>& fill) {
  const std::string staged = NewPath();
  const absl::Cleanup remove_if_left = [&] { std::ignore = fs_.Remove(staged); };
  RETURN_IF_ERROR(fs_.MakeDirectory(staged));
  RETURN_IF_ERROR(fill(staged));
  RETURN_IF_ERROR(fs_.Sync(staged));
  RETURN_IF_ERROR(Discard(path));
  return CommitRename(fs_, staged, path);
}

Status Staging::Discard(const std::string& path) {
  const std::string staged = NewPath();
  // What a dead server has just moved out of a directory would come back after a power cut, and go with it.
  Status moved = fs_.Sync(path);
  if (moved.ok()) moved = fs_.Rename(path, staged);
  // Either the path is missing or this directory is, and then we have been fenced.
  if (moved.code() == Code::kFileNotFound) {
    RETURN_IF_ERROR(CheckNotFenced());
    return MakeAbsenceDurable(fs_, path);
  }
  RETURN_IF_ERROR(moved);
  RETURN_IF_ERROR(fs_.Sync(ParentOf(path)));
  return fs_.Remove(staged);
}

}  // namespace kasatka
