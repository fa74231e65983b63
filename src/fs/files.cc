#include "fs/files.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <functional>

#include "base/checksum.h"
#include "base/settings.h"

namespace kasatka {
namespace {

constexpr uint64_t kPieceBytes = kMiB;
constexpr int kMaxCopies = 10;

Status ReadByPieces(const ReadableFile& file, const std::function<Status(std::string_view)>& take) {
  std::string piece;
  for (uint64_t offset = 0; offset < file.size(); offset += piece.size()) {
    piece.resize(std::min(kPieceBytes, file.size() - offset));
    RETURN_IF_ERROR(file.Read(offset, piece, Blocking::kAllowed));
    RETURN_IF_ERROR(take(piece));
  }
  return {};
}

StatusOr<uint32_t> ChecksumOf(FileSystem& fs, const std::string& path) {
  ASSIGN_OR_RETURN(const auto file, fs.Open(path));
  uint32_t checksum = 0;
  RETURN_IF_ERROR(ReadByPieces(*file, [&](std::string_view piece) {
    checksum = Crc32c(piece, checksum);
    return Status();
  }));
  return checksum;
}

}  // namespace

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

StatusOr<std::vector<std::string>> ListVisible(FileSystem& fs, const std::string& path) {
  ASSIGN_OR_RETURN(std::vector<std::string> names, ListIfExists(fs, path));
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  return names;
}

Status WriteFile(FileSystem& fs, const std::string& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto file, fs.Create(path));
  RETURN_IF_ERROR(file->Append(bytes));
  return file->Finish();
}

Status CopyFile(const ReadableFile& from, FileSystem& fs, const std::string& to) {
  ASSIGN_OR_RETURN(const auto file, fs.Create(to));
  RETURN_IF_ERROR(ReadByPieces(from, [&](std::string_view piece) { return file->Append(piece); }));
  return file->Finish();
}

// A writer that overtakes the copying would leave a hole in the copy, which would later look like damage.
Status ReplaceWithCopy(FileSystem& fs, const std::string& path, const std::string& scratch) {
  const absl::Cleanup remove_if_left = [&] { std::ignore = fs.Remove(scratch); };
  for (int copies = 0; copies < kMaxCopies; ++copies) {
    ASSIGN_OR_RETURN(const auto file, fs.Open(path));
    RETURN_IF_ERROR(CopyFile(*file, fs, scratch));
    ASSIGN_OR_RETURN(const uint32_t copied, ChecksumOf(fs, scratch));
    ASSIGN_OR_RETURN(const uint32_t original, ChecksumOf(fs, path));
    if (copied == original) return CommitRename(fs, scratch, path);
  }
  return Error(Code::kUnavailable, "{} is still being written", path);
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

Status MakeAbsenceDurable(FileSystem& fs, const std::string& path) {
  Status synced = fs.Sync(ParentOf(path));
  return synced.code() == Code::kFileNotFound && !ParentOf(path).empty() ? MakeAbsenceDurable(fs, ParentOf(path))
                                                                         : synced;
}

}  // namespace kasatka
