#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kasatka::shell {

// Times to live and sizes as `describe` shows them: "90 SECONDS (1 MINUTE 30 SECONDS)", "FOREVER", "1025 B (1KB 1B)".
std::string FormatSeconds(int64_t seconds);
std::string FormatBytes(int64_t bytes);

// Each takes that form, either half of it, or a plain number.
std::optional<int64_t> ParseSeconds(std::string_view text);
std::optional<int64_t> ParseBytes(std::string_view text);

}  // namespace kasatka::shell
