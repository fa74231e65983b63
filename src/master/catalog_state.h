#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/region_info.h"
#include "model/schema.h"
#include "model/server_name.h"

namespace kasatka {

struct RegionEntry {
  // A new region has no folder yet, and a retired one's is still to be removed. The numbers are stored.
  enum class State : uint8_t { kNew, kLive, kRetired };

  RegionInfo info;
  State state = State::kNew;

  // Not stored: where it was last opened, if by this master.
  std::optional<ServerName> server;
  int64_t opened_millis = 0;
  bool is_open = false;
};

// What a table is, or is on its way to being.
struct TableEntry {
  // The numbers are stored, and the first four are HBase's.
  enum class State : uint8_t { kEnabled, kDisabled, kDisabling, kEnabling, kDeleting };

  TableState visible_state() const {
    return state == State::kDeleting ? TableState::kDisabled : static_cast<TableState>(state);
  }

  std::vector<RegionInfo> RegionsIn(RegionEntry::State wanted) const {
    std::vector<RegionInfo> found;
    for (const RegionEntry& region : regions) {
      if (region.state == wanted) found.push_back(region.info);
    }
    return found;
  }

  TableSchema schema;
  State state = State::kEnabling;
  std::vector<RegionEntry> regions;
};

// The catalog at one moment. It never changes.
struct CatalogState {
  std::map<TableName, std::shared_ptr<const TableEntry>> tables;
};

}  // namespace kasatka
