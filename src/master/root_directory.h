#pragma once

#include <vector>

#include "base/random.h"
#include "fs/file_system.h"
#include "model/table_name.h"

namespace kasatka {

inline constexpr const char* kMigrationFile = "kasatka.migrating";

enum class RootKind : uint8_t {
  kEmpty,
  kSnapshots,  // Nothing else, as in a backup.
  kKasatka,
  kHalfMigrated,
  kHBase,
  kOther,
};

StatusOr<RootKind> KindOfRoot(FileSystem& fs);

// Marks as ours a root directory that is empty but for snapshots. Refuses one that holds anything else, or a newer
// format.
Status ClaimRootDirectory(FileSystem& fs, Random& random);

// Whatever it holds.
Status MarkRootDirectory(FileSystem& fs, Random& random);

// The users' tables that have a folder.
StatusOr<std::vector<TableName>> ListTableFolders(FileSystem& fs);

}  // namespace kasatka
