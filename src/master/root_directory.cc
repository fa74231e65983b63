#include "master/root_directory.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "fs/files.h"

namespace kasatka {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr const char* kVersionFile = "kasatka.version";
constexpr const char* kUnfinishedVersionFile = ".kasatka.version";

}  // namespace

Status ClaimRootDirectory(FileSystem& fs) {
  ASSIGN_OR_RETURN(std::vector<std::string> names, fs.List(""));
  if (std::ranges::count(names, kVersionFile) > 0) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(fs, kVersionFile));
    const std::optional<int64_t> version = ParseInteger(text);
    if (version.value_or(0) < 1) return Error(Code::kCorruption, "its {} holds no version number", kVersionFile);
    if (*version <= kFormatVersion) return {};
    return Error(Code::kUnsupported, "it is of format {}, from a newer Kasatka; this one reads up to format {}",
                 *version, kFormatVersion);
  }

  // A new volume has these.
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.') || name == "lost+found"; });
  if (!names.empty()) {
    return Error(Code::kInvalidArgument, "it is not empty (it holds '{}') and is not Kasatka's: it has no {}",
                 Printable(names.front()), kVersionFile);
  }
  RETURN_IF_ERROR(WriteFile(fs, kUnfinishedVersionFile, fmt::format("{}\n", kFormatVersion)));
  return CommitRename(fs, kUnfinishedVersionFile, kVersionFile);
}

}  // namespace kasatka
