#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kasatka::migration {

// What both commands take, as typed.
struct CopyOptions {
  std::string from;
  std::string to;
  bool dry_run = false;
  bool no_verify = false;
  std::vector<std::string> assignments;  // Of -D.
};

// Of those given by -D, but for HDFS's and `used_key`. A file of settings is a server's, and so is full of others.
void WarnOfUnusedSettings(const CopyOptions& options, std::string_view used_key = {});

}  // namespace kasatka::migration
