#pragma once

#include <string>

namespace kasatka::migration {

// What both commands take, as typed.
struct CopyOptions {
  std::string from;
  std::string to;
  bool dry_run = false;
  bool no_verify = false;
};

}  // namespace kasatka::migration
