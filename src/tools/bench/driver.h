#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/status.h"
#include "tools/bench/latencies.h"

namespace kasatka::bench {

// Is told how many rows a call has done and checked.
using Done = std::move_only_function<void(StatusOr<int64_t>)>;

struct Workload {
  // Starts the call of this number, without waiting. No other is under way in the same lane. For any thread.
  std::function<void(uint64_t number, int lane, Done)> start;
  std::optional<uint64_t> calls;  // If it has an end of its own, in place of the time.
  std::function<Status()> check_at_end = [] { return Status(); };
};

struct Pace {
  int in_flight = 64;
  double calls_per_second = 0;  // As many as the server takes, if zero.
  double seconds = 5;
};

struct Measurement {
  uint64_t calls = 0;
  int64_t rows = 0;
  double seconds = 0;
  Latencies latencies;  // At a fixed rate, from when each call was due, so that they include its wait for a lane.
};

// Ends at the first failure, once the other calls have.
StatusOr<Measurement> Drive(const Workload& workload, const Pace& pace, const std::function<bool()>& cancelled);

}  // namespace kasatka::bench
