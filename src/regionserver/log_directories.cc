#include "regionserver/log_directories.h"

#include <algorithm>

#include "fs/files.h"
#include "wal/replay.h"

namespace kasatka {
namespace {

constexpr std::string_view kFencedSuffix = "-fenced";

}  // namespace

std::string LogPath(std::string_view parent, const ServerName& server) { return JoinPath(parent, server.ToString()); }

std::string FencedLogPath(std::string_view parent, const ServerName& server) {
  return LogPath(parent, server).append(kFencedSuffix);
}

StatusOr<std::vector<ServerName>> ListLogs(FileSystem& fs, std::string_view parent) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, std::string(parent)));
  std::vector<ServerName> servers;
  for (std::string_view name : names) {
    if (name.ends_with(kFencedSuffix)) name.remove_suffix(kFencedSuffix.size());
    if (std::optional<ServerName> server = ServerName::Parse(name)) servers.push_back(*std::move(server));
  }
  return servers;
}

StatusOr<bool> FenceLog(Staging& staging, std::string_view parent, const ServerName& server) {
  FileSystem& fs = staging.fs();
  const std::string fenced = FencedLogPath(parent, server);
  Status status = fs.Rename(LogPath(parent, server), fenced);
  if (status.code() == Code::kFileNotFound) status = fs.List(fenced).status();
  if (status.code() == Code::kFileNotFound) return false;
  RETURN_IF_ERROR(status);
  RETURN_IF_ERROR(fs.Sync(std::string(parent)));
  RETURN_IF_ERROR(SealLog(fs, staging, fenced));
  return true;
}

// Half a log would look like a damaged one, so it first gets a name that nothing replays. The next run at the same
// address removes any that is left.
Status RemoveOwnLog(FileSystem& fs, std::string_view parent, const ServerName& server) {
  const std::string finished = JoinPath(parent, fmt::format(".{},{}-finished", server.host, server.port));
  RETURN_IF_ERROR(fs.Remove(finished));
  RETURN_IF_ERROR(CommitRename(fs, LogPath(parent, server), finished));
  return fs.Remove(finished);
}

StatusOr<uint64_t> NextStartCode(FileSystem& fs, int64_t now_millis) {
  auto start_code = static_cast<uint64_t>(now_millis);
  for (const std::string_view parent : {kRegionLogs, kCatalogLogs}) {
    ASSIGN_OR_RETURN(const std::vector<ServerName> logs, ListLogs(fs, parent));
    for (const ServerName& log : logs) start_code = std::max(start_code, log.start_code + 1);
  }
  return start_code;
}

}  // namespace kasatka
