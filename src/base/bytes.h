#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace kasatka {

static_assert(std::endian::native == std::endian::little);

template <std::integral T>
T LoadBigEndian(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return std::byteswap(value);
}

// Returns the byte after the value.
template <std::integral T>
char* StoreBigEndian(char* to, T value) {
  value = std::byteswap(value);
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

// Returns the byte after the copy.
inline char* StoreBytes(char* to, std::string_view bytes) {
  if (!bytes.empty()) std::memcpy(to, bytes.data(), bytes.size());
  return to + bytes.size();
}

// For libraries in C.
inline const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

// As Java's Bytes.toBytes.
template <std::integral T>
std::string ToBigEndian(T value) {
  std::string bytes(sizeof value, '\0');
  StoreBigEndian(bytes.data(), value);
  return bytes;
}

// Unsigned byte order. Keys are short, and for those this beats a call to memcmp.
inline int CompareBytes(std::string_view a, std::string_view b) {
  const size_t common = std::min(a.size(), b.size());
  if (common >= 8) {
    for (size_t at = 0;; at = std::min(at + 8, common - 8)) {
      const auto x = LoadBigEndian<uint64_t>(a.data() + at);
      const auto y = LoadBigEndian<uint64_t>(b.data() + at);
      if (x != y) return x < y ? -1 : 1;
      if (at == common - 8) break;
    }
  } else {
    for (size_t at = 0; at < common; ++at) {
      if (a[at] != b[at]) return static_cast<uint8_t>(a[at]) < static_cast<uint8_t>(b[at]) ? -1 : 1;
    }
  }
  return static_cast<int>(a.size() > b.size()) - static_cast<int>(a.size() < b.size());
}

inline bool SameBytes(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CompareBytes(a, b) == 0;
}

inline size_t CommonPrefixLength(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// As HBase's Bytes.toStringBinary: printable ASCII stays, and every other byte becomes \xNN.
std::string Printable(std::string_view bytes);
// The way back. A backslash that begins no \xNN stays.
std::string FromPrintable(std::string_view text);

std::string Hex(std::string_view bytes);

}  // namespace kasatka
