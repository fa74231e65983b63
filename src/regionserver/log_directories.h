#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fs/file_system.h"

namespace kasatka {

// Each run of a server logs and stages its files in a directory named after it, under one of these.
inline constexpr std::string_view kRegionLogs = "WALs";
inline constexpr std::string_view kCatalogLogs = "MasterData";

// Fences every server that has a directory under `parent`, and returns their logs, oldest first.
StatusOr<std::vector<std::string>> FenceAllLogs(FileSystem& fs, std::string_view parent);

// The time, unless a log that is still there has a later start code.
StatusOr<uint64_t> NextStartCode(FileSystem& fs, int64_t now_millis);

}  // namespace kasatka
