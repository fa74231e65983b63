#include "fs/root.h"

#include "base/bytes.h"
#include "fs/hdfs/hdfs_file_system.h"
#include "fs/hdfs/url.h"
#include "fs/local_file_system.h"

namespace kasatka {

StatusOr<std::unique_ptr<FileSystem>> OpenSharedRoot(const std::string& url, const Config& config, Clock& clock,
                                                     Random& random, Executor& executor) {
  ASSIGN_OR_RETURN(const hdfs::Url root, hdfs::Url::Parse(url));
  if (root.scheme == "hdfs") return hdfs::OpenRoot(root, config, clock, random, executor);
  if (!root.scheme.empty() && root.scheme != "file") {
    return Error(Code::kUnsupported, "{}: the scheme {} is not supported; only hdfs and file are", Printable(url),
                 Printable(root.scheme));
  }
  if (!root.authority.empty()) {
    return Error(Code::kInvalidArgument, "{} names a host; a shared disk is file:///PATH", Printable(url));
  }
  return ShareLocalDirectory(root.path, executor);
}

}  // namespace kasatka
