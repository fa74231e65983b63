#include "master/root_directory.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "fs/files.h"
#include "fs/staging.h"
#include "model/paths.h"

namespace kasatka {
namespace {

constexpr int64_t kFormatVersion = 2;
constexpr const char* kVersionFile = "kasatka.version";

Status WriteVersion(FileSystem& fs, Random& random) {
  return PublishUnstaged(fs, random, kVersionFile, fmt::format("{}\n", kFormatVersion));
}

}  // namespace

Status ClaimRootDirectory(FileSystem& fs, Random& random) {
  ASSIGN_OR_RETURN(std::vector<std::string> names, fs.List(""));
  if (std::ranges::count(names, kVersionFile) > 0) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(fs, kVersionFile));
    const std::optional<int64_t> version = ParseInteger(text);
    if (version.value_or(0) < 1) return Error(Code::kCorruption, "its {} holds no version number", kVersionFile);
    if (*version == kFormatVersion) return {};
    if (*version < kFormatVersion) return WriteVersion(fs, random);  // The catalog gains its placements as it opens.
    return Error(Code::kUnsupported, "it is of format {}, from a newer Kasatka; this one reads up to format {}",
                 *version, kFormatVersion);
  }

  // A new volume has these.
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.') || name == "lost+found"; });
  if (!names.empty()) {
    return Error(Code::kInvalidArgument, "it is not empty (it holds '{}') and is not Kasatka's: it has no {}",
                 Printable(names.front()), kVersionFile);
  }
  return WriteVersion(fs, random);
}

StatusOr<std::vector<TableName>> ListTableFolders(FileSystem& fs) {
  std::vector<TableName> tables;
  ASSIGN_OR_RETURN(const std::vector<std::string> namespaces, ListIfExists(fs, std::string(kDataPath)));
  for (const std::string& name_space : namespaces) {
    if (name_space == kSystemNamespace || !CheckNamespaceName(name_space).ok()) continue;
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, JoinPath(kDataPath, name_space)));
    for (const std::string& name : names) {
      if (StatusOr<TableName> table = TableName::Make(name_space, name); table.ok())
        tables.push_back(*std::move(table));
    }
  }
  return tables;
}

}  // namespace kasatka
