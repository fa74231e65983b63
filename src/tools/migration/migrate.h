#pragma once

#include <string>
#include <vector>

#include "base/config.h"
#include "base/status.h"
#include "tools/migration/copy_options.h"

namespace kasatka::migration {

struct MigrateOptions : CopyOptions {
  bool never_link = false;
  std::vector<std::string> skipped_tables;
  std::vector<std::string> skipped_snapshots;
};

// `kasatka migrate`. See docs/migrating.md.
Status Migrate(const MigrateOptions& options, const Config& config);

}  // namespace kasatka::migration
