#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// Java's BigDecimals as HBase stores them: the scale (4), then the unscaled value in two's complement.

StatusOr<int> CompareBigDecimals(std::string_view a, std::string_view b);

// Halves go to the even neighbour.
StatusOr<std::string> RoundBigDecimal(std::string_view number, int32_t scale);

// These two need numbers of one scale, as rounding gives.
StatusOr<std::string> AddBigDecimals(std::string_view a, std::string_view b);
StatusOr<std::string> MultiplyBigDecimals(std::string_view a, std::string_view b);

}  // namespace kasatka
