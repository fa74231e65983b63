#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "master/master.h"

namespace kasatka {

struct Inspection {
  size_t tables = 0;
  size_t regions = 0;
  size_t files = 0;
  std::vector<std::string> problems;  // A sentence for each.
};

// Finds the regions that are not served and why, and where the catalog, the servers and the files disagree. It opens
// every store file, but reads only its index.
Inspection Inspect(Master& master);

}  // namespace kasatka
