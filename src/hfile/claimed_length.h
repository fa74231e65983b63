#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "base/buffer.h"

namespace kasatka {

// A block says how long it is once decompressed or decoded, and a damaged one may say gigabytes. So room is made only
// for what its stored bytes could well give, and then for more as they prove to.

inline size_t PlausibleLength(size_t claimed_bytes, size_t stored_bytes) {
  return std::min(claimed_bytes, std::max(size_t{1} << 20, 256 * stored_bytes));
}

// How much of its room an expansion has filled. Nothing if its bytes are wrong.
using Filled = std::optional<size_t>;
inline constexpr size_t kOutOfRoom = SIZE_MAX;

// Appends what `expand`, called as Filled(std::span<char>), makes. False if it fails, or makes more than was claimed.
template <typename Expand>
bool AppendExpanded(size_t claimed_bytes, size_t stored_bytes, Buffer& out, Expand expand) {
  const size_t start = out.size();
  for (size_t room = PlausibleLength(claimed_bytes, stored_bytes);; room = std::min(claimed_bytes, 2 * room)) {
    const Filled filled = expand(std::span(out.Extend(room), room));
    const bool fits = filled && *filled != kOutOfRoom;
    out.Truncate(start + (fits ? *filled : 0));
    if (fits || !filled || room == claimed_bytes) return fits;
  }
}

}  // namespace kasatka
