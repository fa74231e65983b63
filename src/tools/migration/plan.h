#pragma once

#include <map>
#include <string>
#include <vector>

#include "master/catalog_state.h"
#include "region/inheritance.h"
#include "tools/migration/snapshot_folder.h"

namespace kasatka::migration {

// All that the new root directory is to hold, but for the bytes of its store files.
struct Plan {
  CatalogState catalog;
  std::vector<Bequest> regions;
  std::map<std::string, SnapshotFolder> snapshots;
};

}  // namespace kasatka::migration
