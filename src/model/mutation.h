#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/cell_block.h"
#include "model/query.h"

namespace kasatka {

// The numbers of both are HBase's.
enum class Durability : uint8_t { kUseDefault, kSkipWal, kAsyncWal, kSyncWal, kFsyncWal };
enum class MutationType : uint8_t { kAppend, kIncrement, kPut, kDelete };

// A change to one row. It views the request's bytes.
struct Mutation {
  MutationType type = MutationType::kPut;
  std::string_view row;
  Cells cells;                           // A delete with none removes the whole row,
  int64_t timestamp = kLatestTimestamp;  // up to this time.
  Durability durability = Durability::kUseDefault;
  std::optional<int64_t> ttl_millis;

  // For increments and appends.
  TimeRange time_range;
  bool return_results = true;
};

}  // namespace kasatka
