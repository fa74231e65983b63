#include "fs/hdfs/hdfs_file_system.h"

#include "fs/files.h"
#include "fs/hdfs/client.h"
#include "fs/hdfs/file_reader.h"
#include "fs/hdfs/file_writer.h"

namespace kasatka::hdfs {
namespace {

bool IsWithin(const std::string& path, const std::string& directory) {
  return directory == "/" || path == directory || path.starts_with(directory + "/");
}

class HdfsFileSystem final : public FileSystem {
 public:
  HdfsFileSystem(std::string root, Options options, Clock& clock, Random& random, Executor& executor)
      : root_(std::move(root)), client_{std::move(options), clock, random, executor} {}

  Status Prepare() { return InContext(PrepareRoot(), "use", root_); }

  StatusOr<std::unique_ptr<ReadableFile>> Open(const std::string& path) override {
    return OpenToRead(client_, Full(path));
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

  Status Rename(const std::string& from, const std::string& to) override {
    wire::Rename2Request request;
    request.set_src(Full(from));
    request.set_dst(Full(to));
    request.set_overwrite_dest(true);
    return InContext(client_.name_node.Call("rename2", request), "rename", request.src() + " to " + request.dst());
  }

  Status Remove(const std::string& path) override { return Delete(Full(path), /*recursive=*/true); }

  Status RemoveIfEmpty(const std::string& path) override {
    const Status status = Delete(Full(path), /*recursive=*/false);
    return status.code() == Code::kConstraint ? Status() : status;
  }

  // Always a copy: HDFS has no second names, and a file that had been moved would be lost if this server died.
  Status Import(const std::string& uri, const std::string& to, bool /*must_copy*/) override {
    ASSIGN_OR_RETURN(const std::string from, OutsidePath(uri));
    ASSIGN_OR_RETURN(const auto file, OpenToRead(client_, from));
    return CopyFile(*file, *this, to);
  }

  Status RemoveImported(const std::string& uri) override {
    ASSIGN_OR_RETURN(const std::string path, OutsidePath(uri));
    RETURN_IF_ERROR(OpenToRead(client_, path).status());
    return Delete(path, /*recursive=*/false);
  }

  Status Sync(const std::string& /*path*/) override { return {}; }

 private:
  std::string Full(const std::string& path) const {
    return path.empty() ? root_ : (root_ == "/" ? root_ + path : JoinPath(root_, path));
  }

  Status InContext(const Status& status, std::string_view verb, std::string_view path) const {
    return status.ok() ? status : status.WithContext(fmt::format("cannot {} {}", verb, client_.UrlOf(path)));
  }

  Status PrepareRoot() {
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

    RETURN_IF_ERROR(MakeDirectoryAt(root_, /*with_parents=*/true));  // Which fails in safe mode even if it exists.
    RETURN_IF_ERROR(client_.name_node.Examine(root_).status());
    wire::CheckAccessRequest access;
    access.set_path(root_);
    access.set_mode(wire::AclEntry::PERM_ALL);
    return client_.name_node.Call("checkAccess", access);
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

  Status Delete(const std::string& path, bool recursive) {
    wire::DeleteRequest request;
    request.set_src(path);
    request.set_recursive(recursive);
    return InContext(client_.name_node.Call("delete", request), "remove", path);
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

}  // namespace kasatka::hdfs
