#pragma once

#include <string>

#include "base/status.h"

namespace kasatka {

// What to print of a file. With nothing else chosen, its metadata.
struct HFileToolOptions {
  std::string path;
  bool metadata = false;
  bool statistics = false;
  bool cells = false;
  bool verify = false;
};

// Reads a file of the local disk, with no server, and prints to standard output.
Status RunHFileTool(const HFileToolOptions& options);

}  // namespace kasatka
