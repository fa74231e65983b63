#include "fs/hdfs/url.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <ranges>

#include "base/bytes.h"

namespace kasatka::hdfs {

StatusOr<Url> Url::Parse(std::string_view text) {
  Url url;
  std::string_view rest = text;
  if (const size_t colon = rest.find(':'); colon < rest.find('/')) {
    url.scheme = rest.substr(0, colon);
    absl::AsciiStrToLower(&url.scheme);
    rest.remove_prefix(colon + 1);
  }
  if (rest.starts_with("//")) {
    const size_t end = std::min(rest.find('/', 2), rest.size());
    url.authority = rest.substr(2, end - 2);
    rest.remove_prefix(end);
  }
  if (!rest.starts_with('/')) return Error(Code::kInvalidArgument, "'{}' has no absolute path", Printable(text));
  for (const auto part : std::views::split(rest, '/')) {
    const std::string_view name(part.begin(), part.end());
    if (name == "." || name == ".." || name.contains('\0')) {
      return Error(Code::kInvalidArgument, "'{}' may not have the part '{}'", Printable(text), Printable(name));
    }
    if (!name.empty()) url.path.append("/").append(name);
  }
  if (url.path.empty()) url.path = "/";
  return url;
}

}  // namespace kasatka::hdfs
