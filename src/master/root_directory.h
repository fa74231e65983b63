#pragma once

#include <vector>

#include "base/random.h"
#include "fs/file_system.h"
#include "model/table_name.h"

namespace kasatka {

// Marks an empty root directory as ours. Refuses one that holds anything else, or a newer format.
Status ClaimRootDirectory(FileSystem& fs, Random& random);

// The users' tables that have a folder.
StatusOr<std::vector<TableName>> ListTableFolders(FileSystem& fs);

}  // namespace kasatka
