#include "shell/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/settings.h"
#include "base/text.h"

namespace kasatka::shell {
namespace {

struct Unit {
  std::string_view name;
  int64_t size;
};

constexpr int64_t kForever = INT32_MAX;
constexpr auto kTimeUnits = std::to_array<Unit>({{"DAY", 86'400}, {"HOUR", 3600}, {"MINUTE", 60}, {"SECOND", 1}});
constexpr auto kByteUnits =
    std::to_array<Unit>({{"TB", 1024 * kGiB}, {"GB", kGiB}, {"MB", kMiB}, {"KB", kKiB}, {"B", 1}});

std::string_view TakeUntil(std::string_view& text, size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

// Adds up terms such as "2 DAYS" or "64K".
std::optional<int64_t> ParseSum(std::string_view text, std::span<const Unit> units) {
  constexpr std::string_view kDigits = "0123456789";
  std::string compact = ToUpper(text.substr(0, text.find('(')));
  std::erase(compact, ' ');
  std::string_view rest = compact;
  int64_t sum = 0;
  do {
    const std::optional<int64_t> count = ParseInteger(TakeUntil(rest, rest.find_first_not_of(kDigits)));
    const std::string word(TakeUntil(rest, rest.find_first_of(kDigits)));
    const auto unit = std::ranges::find_if(units, [&](const Unit& candidate) {
      const std::string name(candidate.name);
      return word.empty() ? candidate.size == 1 : word == name || word == name + "S" || word + "B" == name;
    });
    if (!count || unit == units.end() || *count > (INT64_MAX - sum) / unit->size) return std::nullopt;
    sum += *count * unit->size;
  } while (!rest.empty());
  return sum;
}

std::string FormatSum(int64_t total, std::span<const Unit> units, std::string (*term)(int64_t, std::string_view)) {
  std::string terms;
  for (const Unit& unit : units) {
    if (total >= unit.size) terms += (terms.empty() ? "" : " ") + term(total / unit.size, unit.name);
    total %= unit.size;
  }
  return terms;
}

std::string TimeTerm(int64_t count, std::string_view unit) {
  return fmt::format("{} {}{}", count, unit, count == 1 ? "" : "S");
}

std::string ByteTerm(int64_t count, std::string_view unit) { return fmt::format("{}{}", count, unit); }

}  // namespace

std::string FormatSeconds(int64_t seconds) {
  if (seconds == kForever) return "FOREVER";
  if (seconds < 60) return TimeTerm(seconds, "SECOND");
  return fmt::format("{} SECONDS ({})", seconds, FormatSum(seconds, kTimeUnits, TimeTerm));
}

std::string FormatBytes(int64_t bytes) {
  if (bytes < kKiB) return fmt::format("{} B", bytes);
  return fmt::format("{} B ({})", bytes, FormatSum(bytes, kByteUnits, ByteTerm));
}

std::optional<int64_t> ParseSeconds(std::string_view text) {
  if (ToUpper(text) == "FOREVER") return kForever;
  const std::optional<int64_t> seconds = ParseSum(text, kTimeUnits);
  return seconds && *seconds > 0 && *seconds <= kForever ? seconds : std::nullopt;
}

std::optional<int64_t> ParseBytes(std::string_view text) { return ParseSum(text, kByteUnits); }

}  // namespace kasatka::shell
