#pragma once

#include "tools/migration/hbase_logs.h"
#include "tools/migration/migrate.h"
#include "tools/migration/plan.h"

namespace kasatka::migration {

// Reads HBase's root directory, and adds its live files to the cargo. The plan is whole only if there is no obstacle.
StatusOr<Plan> Survey(FileSystem& fs, const HBaseLogs& logs, const MigrateOptions& options, Cargo& cargo,
                      Findings& findings);

}  // namespace kasatka::migration
