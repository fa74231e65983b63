#pragma once

#include <string_view>

namespace kasatka {

// The release of HBase whose behaviour we follow, as told to clients that ask.
inline constexpr std::string_view kHBaseVersion = "2.6.4";

std::string_view Version();

}  // namespace kasatka
