#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace kasatka {

// The length of the Hadoop variable-length integer that starts with this byte, if it is not negative.
inline size_t VLongLength(char first) {
  const auto tag = static_cast<int8_t>(first);
  return tag >= -112 ? 1 : static_cast<size_t>(-111 - tag);
}

// Needs VLongLength() bytes.
inline uint64_t LoadVLong(const char* from) {
  const size_t length = VLongLength(*from);
  if (length == 1) return static_cast<uint8_t>(*from);
  uint64_t value = 0;
  for (size_t i = 1; i < length; ++i) value = value << 8 | static_cast<uint8_t>(from[i]);
  return value;
}

// Reads untrusted bytes. A read past the end yields zero or nothing and clears ok(), so one check can follow many.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view Bytes(uint64_t count) {
    if (count > rest_.size()) [[unlikely]] {
      Fail();
      return {};
    }
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }

  template <std::integral T>
  T BigEndian() {
    const std::string_view bytes = Bytes(sizeof(T));
    return bytes.empty() ? T{} : LoadBigEndian<T>(bytes.data());
  }

  // Hadoop's variable-length integer. Negative ones fail.
  uint64_t VLong() {
    const size_t length = rest_.empty() ? 1 : VLongLength(rest_.front());
    const std::string_view bytes = Bytes(length > 9 ? UINT64_MAX : length);
    if (length == 1 && !bytes.empty() && static_cast<int8_t>(bytes.front()) < 0) Fail();
    return ok_ ? LoadVLong(bytes.data()) : 0;
  }

  // As in protobuf, of up to five bytes.
  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      const auto byte = BigEndian<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  // Bytes that follow their length as a varint.
  std::string_view Delimited() { return Bytes(Varint()); }

  void Fail() {
    ok_ = false;
    rest_ = {};
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace kasatka
