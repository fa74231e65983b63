#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka::hdfs {

// A path as Hadoop writes it, [SCHEME:][//AUTHORITY]/PATH, in which nothing is escaped.
struct Url {
  static StatusOr<Url> Parse(std::string_view text);

  std::string scheme;  // In lower case.
  std::string authority;
  std::string path;  // Absolute, with no "." or "..", and no slash that it does not need.
};

}  // namespace kasatka::hdfs
