#pragma once

#include "fs/file_system.h"
#include "model/region_info.h"
#include "model/schema.h"
#include "region/manifest.h"
#include "region/store_file.h"

namespace kasatka {

// By the name of a file, a link or a reference in the family's folder. A size of zero is unknown.
StatusOr<std::shared_ptr<const StoreFile>> OpenFromFolder(FileSystem& fs, BlockCache& cache, const RegionInfo& region,
                                                          const std::string& family, const std::string& name,
                                                          uint64_t size = 0);

// For a region that has lost its manifest: one that names every file in its folder, and has all logs replayed. Files
// that a compaction was replacing only repeat cells, but may bring back some that it had dropped.
StatusOr<Manifest> ManifestOfFolder(FileSystem& fs, const RegionInfo& region, const TableSchema& schema,
                                    int64_t now_millis);

}  // namespace kasatka
