#pragma once

#include <memory>
#include <string>

#include "base/clock.h"
#include "base/config.h"
#include "base/executor.h"
#include "base/random.h"
#include "fs/file_system.h"
#include "fs/hdfs/url.h"

namespace kasatka {

// For tools that work in a directory which may be HBase's, a running server's, or read-only. Opening one makes,
// locks and changes nothing, and gives kFileNotFound if it is missing. The rest is as for OpenSharedRoot.

StatusOr<std::unique_ptr<FileSystem>> OpenExistingDirectory(const std::string& root, Executor& freer);

namespace hdfs {
StatusOr<std::unique_ptr<FileSystem>> OpenExistingRoot(const Url& root, const Config& config, Clock& clock,
                                                       Random& random, Executor& executor);
}

}  // namespace kasatka
