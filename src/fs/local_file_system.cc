#include "fs/local_file_system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "fs/existing_root.h"
#include "fs/files.h"
#include "fs/gradual_free.h"
#include "fs/local_file.h"
#include "fs/local_import.h"

namespace kasatka {
namespace {

class LocalFileSystem final : public FileSystem {
 public:
  LocalFileSystem(std::string root, Descriptor lock, int lock_kind, Executor& freer)
      : root_(std::move(root)), lock_(std::move(lock)), is_shared_(lock_kind == LOCK_SH), gradual_free_(freer) {}

  StatusOr<std::unique_ptr<ReadableFile>> Open(const std::string& path) override { return OpenLocalFile(Full(path)); }
  StatusOr<std::unique_ptr<WritableFile>> Create(const std::string& path) override {
    return CreateLocalFile(Full(path));
  }
  StatusOr<std::unique_ptr<WritableFile>> CreateUncached(const std::string& path) override {
    return CreateLocalFile(Full(path), SystemCache::kBypass);
  }
  StatusOr<std::unique_ptr<ReadableFile>> OpenUncached(const std::string& path) override {
    return OpenLocalFile(Full(path), SystemCache::kBypass);
  }
  StatusOr<std::unique_ptr<LogFile>> CreateLog(const std::string& path) override { return CreateLocalLog(Full(path)); }

  int64_t FreeBytes() const override {
    struct statvfs disk{};
    const bool knows = fstatvfs(lock_.get(), &disk) == 0 && disk.f_blocks > 0;
    return knows ? static_cast<int64_t>(disk.f_bavail * disk.f_frsize) : INT64_MAX;
  }

  // An exclusive lock shows that the writer is gone.
  Status RevokeWriter(const std::string& path, const std::string& scratch) override {
    return is_shared_ ? ReplaceWithCopy(*this, path, scratch) : Sync(path);
  }

  Status MakeDirectory(const std::string& path) override {
    if (mkdir(Full(path).c_str(), kPrivateDirectory) != 0 && errno != EEXIST) return SystemError("create", Full(path));
    return {};
  }

  StatusOr<std::vector<std::string>> List(const std::string& path) override {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(Full(path), error), end; entry != end; entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) return SystemError("list", Full(path), error.value());
    std::ranges::sort(names);
    return names;
  }

  Status Rename(const std::string& from, const std::string& to) override {
    if (rename(Full(from).c_str(), Full(to).c_str()) == 0) return {};
    const int error = errno;
    return SystemError("rename", fmt::format("{} to {}", Full(from), Full(to)), error);
  }

  // NFS has only the second way, and some disks only the first.
  Status RenameIfFree(const std::string& from, const std::string& to) override {
    if (renameat2(AT_FDCWD, Full(from).c_str(), AT_FDCWD, Full(to).c_str(), RENAME_NOREPLACE) == 0) return {};
    if (link(Full(from).c_str(), Full(to).c_str()) == 0) return Remove(from);
    return errno == EEXIST ? Status() : SystemError("create", Full(to));
  }

  Status Remove(const std::string& path) override {
    StatusOr<Descriptor> file = Descriptor::Open(Full(path), O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
    std::error_code error;
    std::filesystem::remove_all(Full(path), error);
    if (file.ok()) gradual_free_.Add(*std::move(file));
    return error ? SystemError("remove", Full(path), error.value()) : Status();
  }

  Status RemoveIfEmpty(const std::string& path) override {
    if (rmdir(Full(path).c_str()) == 0 || errno == ENOTEMPTY || errno == ENOENT) return {};
    return SystemError("remove", Full(path));
  }

  StatusOr<unsigned> ModeOf(const std::string& path) override {
    struct stat info{};
    if (stat(Full(path).c_str(), &info) != 0) return SystemError("examine", Full(path));
    return info.st_mode & ACCESSPERMS;
  }

  Status SetMode(const std::string& path, unsigned mode) override {
    return chmod(Full(path).c_str(), mode) == 0 ? Status() : SystemError("change the mode of", Full(path));
  }

  StatusOr<RemoveOriginal> Import(const OutsideFile& from, const std::string& to) override {
    return ImportLocalFile(from, *this, lock_, to);
  }

  Status Sync(const std::string& path) override { return SyncLocalPath(Full(path)); }

 private:
  std::string Full(const std::string& path) const { return path.empty() ? root_ : JoinPath(root_, path); }

  const std::string root_;
  const Descriptor lock_;
  const bool is_shared_;
  GradualFree gradual_free_;
};

Status MakeDurably(const std::filesystem::path& directory) {
  if (access(directory.c_str(), F_OK) == 0) return {};
  RETURN_IF_ERROR(MakeDurably(directory.parent_path()));
  if (mkdir(directory.c_str(), kPrivateDirectory) != 0 && errno != EEXIST)
    return SystemError("create", directory.native());
  return SyncLocalPath(directory.parent_path());
}

StatusOr<std::unique_ptr<FileSystem>> OpenRoot(const std::string& root, int lock_kind, Executor& freer) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(root, error);
  if (error) return SystemError("use the data directory", root, error.value());
  RETURN_IF_ERROR(MakeDurably(absolute));

  ASSIGN_OR_RETURN(Descriptor directory, Descriptor::Open(root, O_RDONLY | O_DIRECTORY));
  if (access(root.c_str(), W_OK | X_OK) != 0) return SystemError("write to the data directory", root);
  if (flock(directory.get(), lock_kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return SystemError("lock", root);
    return Error(Code::kIoError, "the data directory {} is locked: another Kasatka server is using it", root);
  }
  return std::make_unique<LocalFileSystem>(root, std::move(directory), lock_kind, freer);
}

}  // namespace

StatusOr<std::unique_ptr<FileSystem>> OpenExistingDirectory(const std::string& root, Executor& freer) {
  ASSIGN_OR_RETURN(Descriptor directory, Descriptor::Open(root, O_RDONLY | O_DIRECTORY));
  return std::make_unique<LocalFileSystem>(root, std::move(directory), LOCK_SH, freer);
}

StatusOr<std::unique_ptr<FileSystem>> ShareLocalDirectory(const std::string& root, Executor& freer) {
  return OpenRoot(root, LOCK_SH, freer);
}

StatusOr<std::unique_ptr<FileSystem>> LockLocalDirectory(const std::string& root, Executor& freer) {
  return OpenRoot(root, LOCK_EX, freer);
}

}  // namespace kasatka
