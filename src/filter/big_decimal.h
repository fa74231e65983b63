#pragma once

#include <string_view>

#include "base/status.h"

namespace kasatka {

// Compares two of Java's BigDecimals as HBase stores them: the scale (4), then the unscaled value in two's complement.
StatusOr<int> CompareBigDecimals(std::string_view a, std::string_view b);

}  // namespace kasatka
