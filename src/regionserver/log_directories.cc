#include "regionserver/log_directories.h"

#include <map>

#include "base/text.h"
#include "fs/files.h"

namespace kasatka {
namespace {

constexpr std::string_view kFencedSuffix = "-fenced";

// The directories named "host,port,start code", by start code.
StatusOr<std::multimap<int64_t, std::string>> ListLogs(FileSystem& fs, std::string_view parent) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, std::string(parent)));
  std::multimap<int64_t, std::string> logs;
  for (const std::string_view name : names) {
    const std::string_view last_part = name.substr(name.rfind(',') + 1);
    if (const auto start_code = ParseInteger(last_part.substr(0, last_part.rfind(kFencedSuffix)))) {
      logs.emplace(*start_code, JoinPath(parent, name));
    }
  }
  return logs;
}

}  // namespace

StatusOr<std::vector<std::string>> FenceAllLogs(FileSystem& fs, std::string_view parent) {
  ASSIGN_OR_RETURN(const auto logs, ListLogs(fs, parent));
  std::vector<std::string> fenced;
  for (const auto& [start_code, path] : logs) {
    fenced.push_back(path.ends_with(kFencedSuffix) ? path : path + std::string(kFencedSuffix));
    if (fenced.back() != path) RETURN_IF_ERROR(CommitRename(fs, path, fenced.back()));
  }
  return fenced;
}

StatusOr<uint64_t> NextStartCode(FileSystem& fs, int64_t now_millis) {
  int64_t start_code = now_millis;
  for (const std::string_view parent : {kRegionLogs, kCatalogLogs}) {
    ASSIGN_OR_RETURN(const auto logs, ListLogs(fs, parent));
    if (!logs.empty()) start_code = std::max(start_code, logs.rbegin()->first + 1);
  }
  return static_cast<uint64_t>(start_code);
}

}  // namespace kasatka
