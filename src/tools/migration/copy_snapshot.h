#pragma once

#include <string>

#include "base/config.h"
#include "base/status.h"
#include "tools/migration/copy_options.h"

namespace kasatka::migration {

struct CopySnapshotOptions : CopyOptions {
  std::string name;
};

// `kasatka copy-snapshot`. See docs/backup.md.
Status CopySnapshot(const CopySnapshotOptions& options, const Config& config);

}  // namespace kasatka::migration
