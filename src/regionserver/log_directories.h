#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fs/staging.h"
#include "model/server_name.h"

namespace kasatka {

// Each run of a server logs and stages its files in a directory named after it, under one of these.
inline constexpr std::string_view kRegionLogs = "WALs";
inline constexpr std::string_view kCatalogLogs = "MasterData";

std::string LogPath(std::string_view parent, const ServerName& server);
std::string FencedLogPath(std::string_view parent, const ServerName& server);

// The servers that have a directory, fenced or not.
StatusOr<std::vector<ServerName>> ListLogs(FileSystem& fs, std::string_view parent);

// From then on the server can change no file, and its log is final. False if it has no directory. May be repeated.
StatusOr<bool> FenceLog(Staging& staging, std::string_view parent, const ServerName& server);

// A server's own, once all of it is flushed.
Status RemoveOwnLog(FileSystem& fs, std::string_view parent, const ServerName& server);

// The time, unless a log that is still there has a later start code.
StatusOr<uint64_t> NextStartCode(FileSystem& fs, int64_t now_millis);

}  // namespace kasatka
