#include "regionserver/traffic.h"

#include <algorithm>

namespace kasatka {
namespace {

constexpr size_t kMaxRowsKept = 256;

// Splitting ends once a region has no more of a server's traffic than this.
constexpr double kHotShare = 1.0 / 3;

// A split is worth it if neither side gets less of the traffic than this.
constexpr double kLeastSide = 0.25;

bool Halves(const std::vector<std::string>& sorted, const std::string& row) {
  const double before =
      static_cast<double>(std::ranges::lower_bound(sorted, row) - sorted.begin()) / static_cast<double>(sorted.size());
  return std::min(before, 1 - before) >= kLeastSide;
}

}  // namespace

std::vector<Traffic::Finding> Traffic::Sample(const RegionInfo& region, const TableOptions& table,
                                              std::string_view row) {
  const Instant now = clock_.Now();
  const MutexLock lock(mu_);
  std::vector<Finding> findings;
  if (now - window_start_ >= window_) {
    findings = EndWindow(std::chrono::duration<double>(now - std::exchange(window_start_, now)).count());
  }
  auto found = samples_.find(region.encoded_name());
  if (found == samples_.end()) {
    found = samples_.emplace(region.encoded_name(), Samples{region, table.settings.hot_requests_per_second}).first;
  }
  Samples& samples = found->second;
  const uint64_t place = ++samples.count <= kMaxRowsKept ? samples.rows.size() : random_.Next() % samples.count;
  if (samples.count <= kMaxRowsKept) samples.rows.emplace_back();
  if (place < kMaxRowsKept) samples.rows[place] = table.split_rules.Restrict(std::string(row));
  return findings;
}

std::vector<Traffic::Finding> Traffic::EndWindow(double seconds) {
  double total = 0;
  for (const auto& [name, samples] : samples_) total += static_cast<double>(samples.count);
  std::vector<Finding> findings;
  std::map<std::string, std::string> medians;
  for (auto& [name, samples] : samples_) {
    const auto count = static_cast<double>(samples.count);
    if (count * kRowsPerSample < static_cast<double>(samples.hot_per_second) * seconds || count <= kHotShare * total)
      continue;
    std::vector<std::string>& rows = samples.rows;
    std::ranges::sort(rows);
    // If the middle row is itself busy, the split may do better just after it.
    std::string median = rows[rows.size() / 2];
    if (const auto next = std::ranges::upper_bound(rows, median);
        next != rows.end() && !Halves(rows, median) && Halves(rows, *next)) {
      median = *next;
    }
    medians[name] = median;
    const auto last = last_medians_.find(name);
    if (last == last_medians_.end()) continue;
    using enum Finding::Kind;
    findings.push_back({samples.region,
                        !Halves(rows, median) ? kOneRow : (Halves(rows, last->second) ? kSplittable : kMovesOn),
                        median});
  }
  samples_.clear();
  last_medians_ = std::move(medians);
  return findings;
}

}  // namespace kasatka
