#pragma once

#include "fs/file_system.h"

namespace kasatka {

// Marks an empty root directory as ours. Refuses one that holds anything else, or a newer format.
Status ClaimRootDirectory(FileSystem& fs);

}  // namespace kasatka
