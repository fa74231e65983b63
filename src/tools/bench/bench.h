#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "tools/bench/dataset.h"
#include "tools/bench/driver.h"
#include "tools/bench/workloads.h"

namespace kasatka::client {
struct ClientOptions;
}

namespace kasatka::bench {

struct BenchOptions {
  std::vector<std::string> steps = {"load", "get", "put", "scan"};
  std::string table = "kasatka_bench";
  Shape shape;
  int64_t regions = 4;
  int salt_buckets = 0;
  std::vector<std::string> family_attributes;  // KEY=VALUE.
  Manner manner;
  Pace pace;
  int connections = 1;
  bool keep = false;
  bool json = false;
};

// Runs the steps on Kasatka or HBase, and prints a line for each. It touches no table that it did not make.
Status Run(const BenchOptions& options, const client::ClientOptions& client);

}  // namespace kasatka::bench
