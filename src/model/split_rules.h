#pragma once

#include <cstdint>
#include <string>

#include "base/settings.h"
#include "base/status.h"

namespace kasatka {

// When and where a table's regions split by themselves, after HBase's split policies and restrictions.
class SplitRules {
 public:
  static StatusOr<SplitRules> Parse(const Settings& table_settings);

  bool is_disabled() const { return growth_ == Growth::kNever; }

  // The bytes of files past which a region splits, given how many of the table's regions its server has.
  uint64_t MaxBytes(size_t regions) const;

  // Shortens a row so that a split there keeps together the rows that must stay so.
  std::string Restrict(std::string row) const;

 private:
  enum class Growth : uint8_t { kNever, kConstant, kStepping, kCubic };

  Growth growth_ = Growth::kNever;
  uint64_t first_bytes_ = 0;
  uint64_t max_bytes_ = 0;
  size_t prefix_length_ = 0;
  std::string delimiter_;
};

}  // namespace kasatka
