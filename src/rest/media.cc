#include "rest/media.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace kasatka::rest {
namespace {

// 3 for its name, 2 for type/*, 1 for anything, and 0 if it does not match.
int Closeness(std::string_view range, std::string_view name) {
  if (SameIgnoringCase(range, name)) return 3;
  if (range == "*/*" || range == "*") return 1;
  range.remove_suffix(range.ends_with("/*") ? 1 : range.size());
  return !range.empty() && SameIgnoringCase(range, name.substr(0, range.size())) ? 2 : 0;
}

}  // namespace

std::optional<Media> ChooseMedia(std::string_view accept, std::span<const Media> offers) {
  if (accept.empty()) return offers.front();
  if (const auto only = std::ranges::find(offers, accept, &Media::name); only != offers.end()) return *only;
  std::optional<Media> best;
  std::pair<double, int> best_rank;
  for (const std::string_view wish : SplitAndTrim(accept, ',')) {
    const std::vector<std::string_view> parts = SplitAndTrim(wish, ';');
    if (parts.empty()) continue;
    double quality = 1;
    for (const std::string_view parameter : parts) {
      if (parameter.starts_with("q=")) quality = ParseDouble(parameter.substr(2)).value_or(0);
    }
    for (const Media& offer : offers) {
      const std::pair rank(quality, Closeness(parts.front(), offer.name));
      if (rank.first <= 0 || rank.second == 0 || rank <= best_rank) continue;
      best = offer;
      best_rank = rank;
    }
  }
  return best;
}

std::optional<Media> FindMedia(std::string_view content_type, std::span<const Media> known) {
  const std::string_view name = content_type.substr(0, content_type.find_first_of("; "));
  for (const Media& media : known) {
    if (SameIgnoringCase(media.name, name)) return media;
  }
  return std::nullopt;
}

std::string NamesOf(std::span<const Media> list) {
  std::string names;
  for (const Media& media : list) names.append(names.empty() ? "" : ", ").append(media.name);
  return names;
}

}  // namespace kasatka::rest
