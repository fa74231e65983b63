#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kasatka {

// What each row of a table may hold. Every write has a number of its own, and sets or deletes a whole row.
class Model {
 public:
  static constexpr int64_t kAbsent = 0;

  // From now on the row may show it. A delete's number is negative.
  void Begin(const std::string& row, int64_t write) { Possible(row).push_back(write); }

  // From now on the row shows nothing earlier.
  void Acknowledge(const std::string& row, int64_t write) {
    std::erase_if(Possible(row), [&](int64_t other) { return std::abs(other) < std::abs(write); });
  }

  // Whether the row may show this. What has been seen is durable, so it then counts as acknowledged.
  bool See(const std::string& row, int64_t shown) {
    std::vector<int64_t>& possible = Possible(row);
    const auto found = std::ranges::find(possible, shown, [](int64_t write) { return std::max(write, kAbsent); });
    if (found == possible.end()) return false;
    possible.erase(possible.begin(), found);
    return true;
  }

  // Oldest first.
  std::vector<int64_t>& Possible(const std::string& row) { return rows_.try_emplace(row, 1, kAbsent).first->second; }

 private:
  std::map<std::string, std::vector<int64_t>> rows_;
};

}  // namespace kasatka
