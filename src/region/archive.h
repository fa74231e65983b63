#pragma once

#include <cstdint>
#include <string>

#include "fs/staging.h"

namespace kasatka {

// What is at a path under the data path. The numbers count the levels down to files.
enum class DataLevel : uint8_t { kFile, kFamily, kRegion, kTable, kNamespace, kAll };

inline DataLevel LevelBelow(DataLevel level) { return static_cast<DataLevel>(static_cast<int>(level) - 1); }

// A region cannot know whether a snapshot or another region borrows its files. So it removes none, but moves them to
// the archive, where the master's cleaner judges them. Succeeds if the path is missing.
Status Archive(Staging& staging, const std::string& path, DataLevel level);

}  // namespace kasatka
