#include "master/root_directory.h"

#include <algorithm>
#include <functional>

#include "base/bytes.h"
#include "base/text.h"
#include "fs/files.h"
#include "fs/staging.h"
#include "model/paths.h"

namespace kasatka {
namespace {

constexpr int64_t kFormatVersion = 2;
constexpr const char* kVersionFile = "kasatka.version";

// A new volume has these.
bool IsNoContent(const std::string& name) { return name.starts_with('.') || name == "lost+found"; }

Status CheckVersion(FileSystem& fs, Random& random) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(fs, kVersionFile));
  const std::optional<int64_t> version = ParseInteger(text);
  if (version.value_or(0) < 1) return Error(Code::kCorruption, "its {} holds no version number", kVersionFile);
  if (*version == kFormatVersion) return {};
  if (*version < kFormatVersion) return MarkRootDirectory(fs, random);  // The catalog gains its placements as it opens.
  return Error(Code::kUnsupported, "it is of format {}, from a newer Kasatka; this one reads up to format {}", *version,
               kFormatVersion);
}

RootKind KindOf(const std::vector<std::string>& names) {
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (has(kMigrationFile)) return RootKind::kHalfMigrated;
  if (has(kVersionFile)) return RootKind::kKasatka;
  if (has("hbase.version")) return RootKind::kHBase;
  const auto contents = std::ranges::count_if(names, std::not_fn(IsNoContent));
  if (has(kSnapshotsPath) && contents == (has(kArchivePath) ? 1 : 0)) return RootKind::kSnapshots;
  return contents == 0 ? RootKind::kEmpty : RootKind::kOther;
}

}  // namespace

StatusOr<RootKind> KindOfRoot(FileSystem& fs) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, fs.List(""));
  return KindOf(names);
}

Status ClaimRootDirectory(FileSystem& fs, Random& random) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, fs.List(""));
  switch (KindOf(names)) {
    case RootKind::kEmpty:
    case RootKind::kSnapshots:
      return MarkRootDirectory(fs, random);
    case RootKind::kKasatka:
      return CheckVersion(fs, random);
    case RootKind::kHalfMigrated:
      return Error(Code::kInvalidArgument,
                   "a migration into it has not finished; run the same `kasatka migrate` again");
    case RootKind::kHBase:
      return Error(Code::kInvalidArgument, "it is HBase's root directory; `kasatka migrate` makes one of ours from it");
    case RootKind::kOther:
      break;
  }
  return Error(Code::kInvalidArgument, "it is not empty (it holds '{}') and is not Kasatka's: it has no {}",
               Printable(*std::ranges::find_if_not(names, IsNoContent)), kVersionFile);
}

Status MarkRootDirectory(FileSystem& fs, Random& random) {
  return PublishUnstaged(fs, random, kVersionFile, fmt::format("{}\n", kFormatVersion));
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
