#include "tools/migration/copy_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/bytes.h"

namespace kasatka::migration {

void WarnOfUnusedSettings(const CopyOptions& options, std::string_view used_key) {
  constexpr auto kHdfsPrefixes = std::to_array<std::string_view>({"dfs.", "fs.", "hadoop.", "ipc.", "HADOOP_"});
  for (const std::string& assignment : options.assignments) {
    const std::string key = assignment.substr(0, assignment.find('='));
    if (key == used_key || std::ranges::any_of(kHdfsPrefixes, [&](auto prefix) { return key.starts_with(prefix); })) {
      continue;
    }
    fmt::print(stderr, "warning: -D {} is ignored. This command reads only {}{}the settings for HDFS\n", Printable(key),
               used_key, used_key.empty() ? "" : " and ");
  }
}

}  // namespace kasatka::migration
