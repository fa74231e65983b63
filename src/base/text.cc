#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kasatka {
namespace {

constexpr std::string_view kUnits = "KMGT";

// Debian's Abseil has a string_view of its own.
absl::string_view ForAbseil(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t value = 0;
  return absl::SimpleAtoi(ForAbseil(text), &value) ? std::optional(value) : std::nullopt;
}

std::optional<double> ParseDouble(std::string_view text) {
  double value = 0;
  return absl::SimpleAtod(ForAbseil(text), &value) && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<bool> ParseBool(std::string_view text) {
  const std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(ForAbseil(text)));
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::optional<int64_t> ParseByteSize(std::string_view text) {
  std::string number = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(ForAbseil(text)));
  if (number.ends_with('B')) number.pop_back();
  const size_t unit = number.empty() ? std::string_view::npos : kUnits.find(number.back());
  if (unit == std::string_view::npos) return ParseInteger(number);
  number.pop_back();
  const std::optional<double> count = ParseDouble(number);
  if (!count) return std::nullopt;
  const double bytes = std::ldexp(*count, static_cast<int>(10 * (unit + 1)));
  return std::abs(bytes) < 0x1p62 ? std::optional(static_cast<int64_t>(bytes)) : std::nullopt;
}

std::string ToUpper(std::string_view text) { return absl::AsciiStrToUpper(ForAbseil(text)); }

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(ForAbseil(a), ForAbseil(b));
}

std::vector<std::string_view> SplitAndTrim(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const absl::string_view padded : absl::StrSplit(absl::string_view(text.data(), text.size()), separator)) {
    const absl::string_view part = absl::StripAsciiWhitespace(padded);
    parts.emplace_back(part.data(), part.size());
  }
  return parts;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> costs(b.size() + 1);  // From the part of `a` so far to each start of `b`.
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t i = 1; i <= b.size(); ++i) {
      diagonal =
          std::exchange(costs[i], std::min({costs[i] + 1, costs[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
    }
  }
  return costs.back();
}

std::string FormatByteSize(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double size = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:.1f} {}B", size, kUnits[unit]);
}

}  // namespace kasatka
