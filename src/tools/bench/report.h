#pragma once

#include <string_view>

#include "tools/bench/driver.h"

namespace kasatka::bench {

// A table on standard output, or a line of JSON for each step.
class Report {
 public:
  explicit Report(bool json);

  Status Print(std::string_view step, const Measurement& measured) const;

 private:
  bool json_;
};

}  // namespace kasatka::bench
