#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"
#include "tools/bench/driver.h"

namespace kasatka::bench {

struct Subject;

// How calls are made.
struct Manner {
  int64_t batch = 0;     // Rows in a call. If zero, one; or in a load, enough to be quick.
  int64_t length = 50;   // Rows in a scan, or columns in a slice.
  bool zipfian = false;  // Whether a few rows get most calls.
};

std::string WorkloadNames();

// `mix` is a name, or names with weights, as in get:95,put:5. `subject` must outlive the result.
StatusOr<Workload> MakeWorkload(std::string_view mix, const Subject& subject);

}  // namespace kasatka::bench
