#include "fs/hdfs/hdfs_file_system.h"

#include <absl/strings/str_replace.h>

#include "base/bytes.h"
#include "fs/existing_root.h"
#include "fs/files.h"
#include "fs/hdfs/client.h"
#include "fs/hdfs/file_reader.h"
#include "fs/hdfs/file_writer.h"

namespace kasatka::hdfs {
namespace {

bool IsWithin(const std::string& path, const std::string& directory) {
  return directory == "/" || path == directory || path.starts_with(directory + "/");
}

// HDFS would take hdfs@example.com or hdfs/host for hdfs, and refuse an empty name.
std::string NameOnHdfs(const std::string& user) {
  return user.empty() ? "anonymous" : absl::StrReplaceAll(user, {{"@", "%40"}, {"/", "%2F"}});
}

class HdfsFileSystem final : public FileSystem {
 public:
  HdfsFileSystem(std::string root, Options options, Clock& clock, Random& random, Executor& executor)
      : root_(std::move(root)), client_{std::move(options), clock, random, executor} {}

  Status Prepare() { return InContext(PrepareRoot(), "use", root_); }
  Status PrepareExisting() {
    RETURN_IF_ERROR(InContext(AdoptServerDefaults(), "use", root_));
    return List("").status();
  }

  StatusOr<std::unique_ptr<ReadableFile>> Open(const std::string& path) override {
    return OpenToRead(client_, Full(path), client_.name_node.Examine(Full(path)));
  }
  StatusOr<std::unique_ptr<WritableFile>> Create(const std::string& path) override {
    ASSIGN_OR_RETURN(auto file, CreateFile(client_, Full(path), FileKind::kPlain));
    return file;
  }
  StatusOr<std::unique_ptr<LogFile>> CreateLog(const std::string& path) override {
    return CreateFile(client_, Full(path), FileKind::kLog);
  }

  bool ReusesLogs() const override { return false; }
  // A DataNode replaces the chunk's checksum after its data, and on restarting cuts off a chunk where they differ.
  bool TearsLastChunk() const override { return true; }
  bool CachesAppends() const override { return false; }

  Status RevokeWriter(const std::string& path, const std::string& /*scratch*/) override {
    return InContext(client_.recovery.Await(Full(path)), "close", Full(path));
  }
  StatusOr<bool> StartRevokingWriter(const std::string& path) override {
    StatusOr<bool> open = client_.recovery.Advance(Full(path));
    RETURN_IF_ERROR(InContext(open.status(), "close", Full(path)));
    return open;
  }

  Status MakeDirectory(const std::string& path) override {
    return InContext(MakeDirectoryAt(Full(path), /*with_parents=*/false), "create", Full(path));
  }

  StatusOr<std::vector<std::string>> List(const std::string& path) override {
    std::vector<std::string> names;
    RETURN_IF_ERROR(InContext(ListInto(Full(path), names), "list", Full(path)));
    return names;
  }

  Status Rename(const std::string& from, const std::string& to) override { return Move(from, to, /*replaces=*/true); }

  Status RenameIfFree(const std::string& from, const std::string& to) override {
    const Status moved = Move(from, to, /*replaces=*/false);
    return moved.ok() || client_.name_node.Examine(Full(to)).ok() ? Status() : moved;
  }

  Status Remove(const std::string& path) override { return Delete(Full(path), /*recursive=*/true); }

  Status RemoveIfEmpty(const std::string& path) override {
    const Status status = Delete(Full(path), /*recursive=*/false);
    return status.code() == Code::kConstraint ? Status() : status;
  }

  StatusOr<unsigned> ModeOf(const std::string& path) override {
    const StatusOr<wire::HdfsFileStatus> file = client_.name_node.Examine(Full(path));
    RETURN_IF_ERROR(InContext(file.status(), "examine", Full(path)));
    return file->permission().perm() & 0777;
  }

  Status SetMode(const std::string& path, unsigned mode) override {
    wire::SetPermissionRequest request;
    request.set_src(Full(path));
    request.mutable_permission()->set_perm(mode);
    return InContext(client_.name_node.Call("setPermission", request), "change the mode of", Full(path));
  }

  // Always a copy: HDFS has no second names, and a file that had been moved would be lost if this server died.
  StatusOr<RemoveOriginal> Import(const OutsideFile& from, const std::string& to) override {
    ASSIGN_OR_RETURN(const std::string path, OutsidePath(from.uri));
    const std::string user = from.user ? NameOnHdfs(*from.user) : client_.options.user;
    const StatusOr<wire::HdfsFileStatus> examined = ExamineToRead(user, path);
    ASSIGN_OR_RETURN(const auto file, OpenToRead(client_, Printable(path), examined));
    RETURN_IF_ERROR(CopyFile(*file, *this, to));
    return [this, user, path, id = examined->file_id()] {
      return InContext(DeleteAs(user, PathOfId(id), /*recursive=*/false), "remove", Printable(path));
    };
  }

  Status Sync(const std::string& /*path*/) override { return {}; }

 private:
  std::string Full(const std::string& path) const {
    return path.empty() ? root_ : (root_ == "/" ? root_ + path : JoinPath(root_, path));
  }

  Status InContext(const Status& status, std::string_view verb, std::string_view path) const {
    return status.ok() ? status : status.WithContext(fmt::format("cannot {} {}", verb, client_.UrlOf(path)));
  }

  Status AdoptServerDefaults() {
    wire::GetServerDefaultsResponse response;
    RETURN_IF_ERROR(client_.name_node.Call("getServerDefaults", wire::GetServerDefaultsRequest(), &response));
    const wire::FsServerDefaults& defaults = response.server_defaults();
    if (defaults.encrypt_data_transfer()) {
      return Error(Code::kUnsupported, "secured HDFS is not supported (dfs.encrypt.data.transfer=true)");
    }
    Options& options = client_.options;
    if (options.replication == 0) options.replication = defaults.replication();
    if (options.block_bytes == 0) {
      options.block_bytes = std::max<int64_t>(defaults.block_size() / kChunkBytes, 1) * kChunkBytes;
    }
    return {};
  }

  Status PrepareRoot() {
    RETURN_IF_ERROR(AdoptServerDefaults());
    RETURN_IF_ERROR(MakeDirectoryAt(root_, /*with_parents=*/true));  // Which fails in safe mode even if it exists.
    RETURN_IF_ERROR(client_.name_node.Examine(root_).status());
    return CheckAccess(client_.options.user, root_, wire::AclEntry::PERM_ALL);
  }

  Status MakeDirectoryAt(const std::string& path, bool with_parents) {
    wire::MkdirsRequest request;
    request.set_src(path);
    request.mutable_masked()->set_perm(0777 & ~client_.options.umask);
    request.set_create_parent(with_parents);
    return client_.name_node.Call("mkdirs", request);
  }

  // HDFS compares names by signed bytes.
  Status ListInto(const std::string& path, std::vector<std::string>& names) {
    wire::GetListingRequest request;
    request.set_src(path);
    request.set_need_location(false);
    wire::GetListingResponse response;
    do {
      request.set_start_after(names.empty() ? "" : names.back());
      RETURN_IF_ERROR(client_.name_node.Call("getListing", request, &response));
      if (!response.has_dir_list()) return Error(Code::kFileNotFound, "it does not exist");
      for (const wire::HdfsFileStatus& entry : response.dir_list().partial_listing()) {
        if (entry.path().empty()) return Error(Code::kIoError, "it is not a directory");
        names.push_back(entry.path());
      }
    } while (response.dir_list().remaining_entries() > 0);
    std::ranges::sort(names);
    return {};
  }

  Status Move(const std::string& from, const std::string& to, bool replaces) {
    wire::Rename2Request request;
    request.set_src(Full(from));
    request.set_dst(Full(to));
    request.set_overwrite_dest(replaces);
    return InContext(client_.name_node.Call("rename2", request), "rename", request.src() + " to " + request.dst());
  }

  Status Delete(const std::string& path, bool recursive) {
    return InContext(DeleteAs(client_.options.user, path, recursive), "remove", path);
  }

  Status DeleteAs(const std::string& user, const std::string& path, bool recursive) {
    wire::DeleteRequest request;
    request.set_src(path);
    request.set_recursive(recursive);
    return client_.name_node.CallAs(user, "delete", request);
  }

  Status CheckAccess(const std::string& user, const std::string& path, wire::AclEntry::FsAction wanted) {
    wire::CheckAccessRequest request;
    request.set_path(path);
    request.set_mode(wanted);
    return client_.name_node.CallAs(user, "checkAccess", request);
  }

  // A NameNode gives a file's blocks to anyone who can reach its directory. It is asked about the rest by the file's
  // id, since the name may have passed to another.
  StatusOr<wire::HdfsFileStatus> ExamineToRead(const std::string& user, const std::string& path) {
    StatusOr<wire::HdfsFileStatus> file = client_.name_node.ExamineAs(user, path);
    const Status status =
        file.ok() ? CheckAccess(user, PathOfId(file->file_id()), wire::AclEntry::READ) : file.status();
    if (status.ok()) return file;
    return status.message().starts_with("Permission denied")
               ? Status(Code::kAccessDenied, std::string(status.message()))
               : status;
  }

  StatusOr<std::string> OutsidePath(const std::string& uri) const {
    ASSIGN_OR_RETURN(Url url, Url::Parse(uri));
    if ((!url.scheme.empty() && url.scheme != "hdfs") || !client_.options.IsNamedBy(url.authority)) {
      return Error(Code::kUnsupported, "{} is not on {}, which is all that the server reads", Printable(uri),
                   client_.UrlOf(""));
    }
    // Under /.reserved any file has other names.
    if (IsWithin(url.path, root_) || IsWithin(url.path, "/.reserved")) {
      return Error(Code::kInvalidArgument, "{} is inside the root directory, or HDFS's reserved one", Printable(uri));
    }
    if (url.path.contains("/.snapshot/")) {
      return Error(Code::kInvalidArgument, "{} is in a snapshot of HDFS, which may hold the root directory",
                   Printable(uri));
    }
    return std::move(url.path);
  }

  const std::string root_;
  Client client_;
};

}  // namespace

StatusOr<std::unique_ptr<FileSystem>> OpenRoot(const Url& root, const Config& config, Clock& clock, Random& random,
                                               Executor& executor) {
  ASSIGN_OR_RETURN(Options options, Options::Parse(root.authority, config));
  auto fs = std::make_unique<HdfsFileSystem>(root.path, std::move(options), clock, random, executor);
  RETURN_IF_ERROR(fs->Prepare());
  return fs;
}

StatusOr<std::unique_ptr<FileSystem>> OpenExistingRoot(const Url& root, const Config& config, Clock& clock,
                                                       Random& random, Executor& executor) {
  ASSIGN_OR_RETURN(Options options, Options::Parse(root.authority, config));
  auto fs = std::make_unique<HdfsFileSystem>(root.path, std::move(options), clock, random, executor);
  RETURN_IF_ERROR(fs->PrepareExisting());
  return fs;
}

}  // namespace kasatka::hdfs
