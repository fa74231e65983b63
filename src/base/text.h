#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kasatka {

// Each takes the whole text but for blanks around it, or nothing.
std::optional<int64_t> ParseInteger(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);
std::optional<bool> ParseBool(std::string_view text);
// A number of bytes, or of K, M, G or T, each 1024 of the last: "512M", "1.5 GB".
std::optional<int64_t> ParseByteSize(std::string_view text);

std::string ToUpper(std::string_view text);
bool SameIgnoringCase(std::string_view a, std::string_view b);

// The parts between separators, without the blanks around each.
std::vector<std::string_view> SplitAndTrim(std::string_view text, char separator);

// How many bytes must be added, removed or changed to make one into the other.
size_t EditDistance(std::string_view a, std::string_view b);

// For people: "1.5 GB".
std::string FormatByteSize(uint64_t bytes);

}  // namespace kasatka
