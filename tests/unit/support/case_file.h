#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kasatka {

// The lines of a file in tests/cases, without comments and blank ones. Throws if there are none.
std::vector<std::string> ReadCases(std::string_view name);

// Turns each \xNN into its byte.
std::string Unescape(std::string_view text);

}  // namespace kasatka
