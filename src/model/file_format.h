#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kasatka {

// How a family's files are written. Each list has HBase's names, in the order of its enum.

enum class Codec : uint8_t {
  kLzo,
  kGzip,
  kNone,
  kSnappy,
  kLz4,
  kBzip2,
  kZstd,
  kLzma,
  kBrotli
};  // As HBase numbers them.
inline constexpr auto kCodecNames =
    std::to_array<std::string_view>({"LZO", "GZ", "NONE", "SNAPPY", "LZ4", "BZIP2", "ZSTD", "LZMA", "BROTLI"});

inline bool IsSupported(Codec codec) { return codec > Codec::kLzo && codec < Codec::kLzma; }

enum class BlockEncoding : uint8_t { kNone, kPrefix, kDiff, kFastDiff, kRowIndex };
inline constexpr auto kBlockEncodingNames =
    std::to_array<std::string_view>({"NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"});

enum class BloomKind : uint8_t { kNone, kRow, kRowAndColumn, kRowPrefix };
inline constexpr auto kBloomKindNames =
    std::to_array<std::string_view>({"NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH"});

struct BloomShape {
  BloomKind kind = BloomKind::kRow;
  uint32_t prefix_length = 0;  // With kRowPrefix.
};

// Whether data blocks enter the cache, and how long they stay.
enum class Caching : uint8_t { kNever, kNormal, kPreferred };

template <typename Enum, size_t kCount>
std::string_view NameIn(const std::array<std::string_view, kCount>& names, Enum value) {
  return static_cast<size_t>(value) < kCount ? names.at(static_cast<size_t>(value)) : "unknown";
}

}  // namespace kasatka
