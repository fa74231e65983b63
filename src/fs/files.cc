#include "fs/files.h"

namespace kasatka {

StatusOr<std::string> ReadFile(FileSystem& fs, const std::string& path) {
  ASSIGN_OR_RETURN(const auto file, fs.Open(path));
  std::string bytes(file->size(), '\0');
  RETURN_IF_ERROR(file->Read(0, bytes, Blocking::kAllowed));
  return bytes;
}

StatusOr<std::vector<std::string>> ListIfExists(FileSystem& fs, const std::string& path) {
  auto names = fs.List(path);
  if (names.status().code() == Code::kFileNotFound) return std::vector<std::string>();
  return names;
}

Status WriteFile(FileSystem& fs, const std::string& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto file, fs.Create(path));
  RETURN_IF_ERROR(file->Append(bytes));
  return file->Sync();
}

Status MakeDirectories(FileSystem& fs, const std::string& path) {
  if (path.empty()) return {};
  RETURN_IF_ERROR(MakeDirectories(fs, ParentOf(path)));
  RETURN_IF_ERROR(fs.MakeDirectory(path));
  return fs.Sync(ParentOf(path));
}

Status CommitRename(FileSystem& fs, const std::string& from, const std::string& to) {
  RETURN_IF_ERROR(fs.Rename(from, to));
  return fs.Sync(ParentOf(to));
}

}  // namespace kasatka
