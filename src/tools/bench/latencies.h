#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

namespace kasatka::bench {

// Counts durations in fixed memory, each to within 1% or a microsecond.
class Latencies {
 public:
  using Duration = std::chrono::microseconds;

  void Add(Duration duration) {
    const auto micros = static_cast<uint64_t>(duration.count());
    const int shift = std::max(0, static_cast<int>(std::bit_width(micros)) - kKeptBits);
    ++counts_[(static_cast<size_t>(shift) << kKeptBits) + (micros >> shift)];
    ++total_;
  }

  // Which that share of them does not exceed.
  Duration Quantile(double share) const {
    const auto rank = static_cast<uint64_t>(std::ceil(share * static_cast<double>(total_)));
    size_t bucket = 0;
    for (uint64_t passed = counts_[0]; passed < rank;) passed += counts_[++bucket];
    return Duration((((bucket % (1U << kKeptBits)) + 1) << (bucket >> kKeptBits)) - 1);
  }

 private:
  static constexpr int kKeptBits = 8;

  std::vector<uint64_t> counts_ = std::vector<uint64_t>(size_t{64} << kKeptBits);
  uint64_t total_ = 0;
};

}  // namespace kasatka::bench
