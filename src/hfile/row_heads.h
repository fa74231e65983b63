#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.h"

namespace kasatka {

// Four bytes of each of some sorted rows, taken from where they start to differ. Packed together, these narrow a
// search to a row or two in a few cache lines, where searching the rows themselves misses the cache at every step.
class RowHeads {
 public:
  template <typename RowAt>
  void Build(size_t count, RowAt row_at) {
    if (count == 0) return;
    prefix_ = row_at(0).substr(0, CommonPrefixLength(row_at(0), row_at(count - 1)));
    heads_.reserve(count);
    for (size_t i = 0; i < count; ++i) heads_.push_back(HeadOf(row_at(i)));
  }

  // Rows before the first position are less than `row`, and those from the second on are greater.
  std::pair<size_t, size_t> Narrow(std::string_view row) const {
    if (const int order = CompareBytes(row.substr(0, prefix_.size()), prefix_); order != 0) {
      return order < 0 ? std::pair<size_t, size_t>(0, 0) : std::pair(heads_.size(), heads_.size());
    }
    const auto [first, last] = std::ranges::equal_range(heads_, HeadOf(row));
    return {first - heads_.begin(), last - heads_.begin()};
  }

  size_t bytes() const { return (heads_.capacity() * sizeof(uint32_t)) + prefix_.size(); }

 private:
  uint32_t HeadOf(std::string_view row) const {
    uint32_t head = 0;
    for (size_t at = prefix_.size(); at < prefix_.size() + 4; ++at) {
      head = head << 8 | (at < row.size() ? static_cast<uint8_t>(row[at]) : 0);
    }
    return head;
  }

  std::string prefix_;
  std::vector<uint32_t> heads_;
};

// The first position in [first, last) where `is_before` no longer holds.
template <typename Predicate>
size_t PartitionPoint(size_t first, size_t last, Predicate is_before) {
  while (first < last) {
    const size_t middle = first + ((last - first) / 2);
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

}  // namespace kasatka
