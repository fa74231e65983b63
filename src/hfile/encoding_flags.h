#pragma once

#include <array>
#include <cstdint>

#include "model/file_format.h"

namespace kasatka::encoding {

// What the encoder and the decoder agree on.

inline constexpr size_t kStampAndTypeLength = 9;

inline uint16_t IdOf(BlockEncoding encoding) {
  return std::array<uint16_t, 5>{0, 2, 3, 4, 7}.at(static_cast<size_t>(encoding));
}

// The bits of the byte that begins each cell, which say what it has the same as the last.
struct SameFlags {
  uint8_t key_length;
  uint8_t value_length;
  uint8_t type;
  uint8_t value;
};
inline SameFlags SameFlagsOf(BlockEncoding encoding) {
  return encoding == BlockEncoding::kDiff ? SameFlags{0x01, 0x02, 0x04, 0} : SameFlags{0x08, 0x10, 0x20, 0x40};
}

// DIFF writes the fewest bytes, least first, of the timestamp or of how far it is before the last.
inline constexpr uint8_t kStampIsDifference = 0x08;
inline constexpr int kStampLengthShift = 4;
inline constexpr uint8_t kStampIsNegative = 0x80;

// FAST_DIFF leaves out up to this many of its first bytes, and has their count in these bits.
inline constexpr uint8_t kSharedStampBytes = 0x07;

}  // namespace kasatka::encoding
