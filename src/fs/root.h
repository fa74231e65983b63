#pragma once

#include <memory>
#include <string>

#include "base/clock.h"
#include "base/config.h"
#include "base/executor.h"
#include "base/random.h"
#include "fs/file_system.h"

namespace kasatka {

// A cluster's root directory, made if missing. `url` is hbase.rootdir: hdfs://HOST[:PORT]/PATH,
// hdfs://NAMESERVICE/PATH, hdfs:///PATH, or for a shared disk file:///PATH or /PATH. docs/hdfs.md lists the keys that
// are read from `config`.
//
// `executor` needs two threads of its own, and must stop before the result is destroyed. While HDFS is away or in safe
// mode, this and each later call fail within seconds with kUnavailable, and may be repeated. A change that fails so may
// yet have been made.
StatusOr<std::unique_ptr<FileSystem>> OpenSharedRoot(const std::string& url, const Config& config, Clock& clock,
                                                     Random& random, Executor& executor);

}  // namespace kasatka
