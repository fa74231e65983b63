#pragma once

#include <memory>
#include <string>

#include "base/config.h"
#include "base/random.h"
#include "base/thread_pool.h"
#include "fs/file_system.h"
#include "fs/hdfs/url.h"
#include "master/root_directory.h"
#include "tools/migration/copy_options.h"

namespace kasatka::migration {

// A directory on the local disk or on HDFS, which may not exist yet.
class Root {
 public:
  // Changes nothing. `place` is a path or a URL.
  static StatusOr<std::unique_ptr<Root>> Find(const std::string& place, const Config& config);

  ~Root() { threads_.Stop(); }

  // Makes it if it is missing.
  Status Make();
  // The same, and on the local disk keeps out servers for as long as this lasts.
  Status MakeAndLock();

  bool exists() const { return fs_ != nullptr; }
  bool is_local() const { return url_.scheme != "hdfs"; }
  // If it is local, with no symbolic link in it.
  const std::string& path() const { return url_.path; }
  std::string url() const { return is_local() ? url_.path : "hdfs://" + url_.authority + url_.path; }
  std::string name() const;
  // When it was found. One that is missing is empty.
  RootKind kind() const { return kind_; }

  FileSystem& fs() const { return *fs_; }
  Random& random() { return random_; }

 private:
  Root(hdfs::Url url, Config config) : url_(std::move(url)), config_(std::move(config)) {}

  const hdfs::Url url_;
  const Config config_;
  Random random_{Random::FreshSeed()};
  ThreadPool threads_{"files", 2};
  std::unique_ptr<FileSystem> fs_;
  RootKind kind_ = RootKind::kEmpty;
};

struct Route {
  // The source must exist, and neither be within the other.
  static StatusOr<Route> Find(const CopyOptions& options, const Config& config);

  std::unique_ptr<Root> from;
  std::unique_ptr<Root> to;
};

}  // namespace kasatka::migration
