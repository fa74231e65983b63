#pragma once

#include <memory>

#include "base/clock.h"
#include "base/config.h"
#include "base/executor.h"
#include "base/random.h"
#include "fs/file_system.h"
#include "fs/hdfs/url.h"

namespace kasatka::hdfs {

// As OpenSharedRoot.
StatusOr<std::unique_ptr<FileSystem>> OpenRoot(const Url& root, const Config& config, Clock& clock, Random& random,
                                               Executor& executor);

}  // namespace kasatka::hdfs
