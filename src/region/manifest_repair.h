#pragma once

#include "fs/file_system.h"
#include "model/region_info.h"
#include "model/schema.h"
#include "region/manifest.h"

namespace kasatka {

// For a region that has lost its manifest: one that names every file in its folder, and has all logs replayed. Files
// that a compaction was replacing only repeat cells, but may bring back some that it had dropped.
StatusOr<Manifest> ManifestOfFolder(FileSystem& fs, const RegionInfo& region, const TableSchema& schema,
                                    int64_t now_millis);

}  // namespace kasatka
