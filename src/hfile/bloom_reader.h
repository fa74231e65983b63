#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "hfile/bloom.h"
#include "hfile/index_block.h"

namespace kasatka {

class HFileReader;

// What a read wants, as it is put to each file in turn.
struct BloomQuestion {
  std::string_view first_row;
  std::string_view last_row;                // No bound if empty.
  std::span<const std::string> qualifiers;  // None means all.
  std::optional<BloomHash> row_hash;        // Kept from one file for the next.
};

// A file's Bloom filter. Safe for any number of threads.
class BloomReader {
 public:
  Status Decode(BloomShape shape, std::string_view description);

  // True also if it cannot tell.
  StatusOr<bool> MayAnswer(const HFileReader& file, BloomQuestion& question, Blocking blocking) const;

 private:
  StatusOr<bool> MayHold(const HFileReader& file, const CellKey& place, BloomHash hash, Blocking blocking) const;
  StatusOr<bool> MayHoldColumn(const HFileReader& file, std::string_view row, std::string_view qualifier,
                               Blocking blocking) const;

  BloomShape shape_{.kind = BloomKind::kNone};
  uint32_t hash_count_ = 0;
  Shared<Block> root_;
};

}  // namespace kasatka
