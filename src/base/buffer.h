#pragma once

#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "base/bytes.h"

namespace kasatka {

// Growable bytes. Unlike std::string, it appends inline and hands out room without filling it first.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { Swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Swap(other);
    return *this;
  }
  ~Buffer() { std::free(data_); }

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  void Reserve(size_t capacity) {
    if (capacity > capacity_) [[unlikely]]
      Grow(capacity);
  }

  // Adds `count` bytes for the caller to fill.
  char* Extend(size_t count) {
    Reserve(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

  void Append(std::string_view bytes) { StoreBytes(Extend(bytes.size()), bytes); }
  void Assign(std::string_view bytes) {
    size_ = 0;
    Append(bytes);
  }

  template <std::integral T>
  void AppendBigEndian(T value) {
    StoreBigEndian(Extend(sizeof value), value);
  }

  // Hadoop's variable-length integer (WritableUtils.writeVLong), for values that are not negative.
  void AppendVLong(uint64_t value) {
    if (value < 128) return AppendBigEndian(static_cast<uint8_t>(value));
    const int length = 8 - (std::countl_zero(value) / 8);
    char* to = Extend(9);
    StoreBigEndian(StoreBigEndian(to, static_cast<int8_t>(-112 - length)), value << (8 * (8 - length)));
    size_ -= 8 - length;
  }

  // As in protobuf.
  void AppendVarint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) AppendBigEndian(static_cast<uint8_t>(value | 0x80));
    AppendBigEndian(static_cast<uint8_t>(value));
  }

  void Truncate(size_t size) { size_ = size; }
  void Clear() { size_ = 0; }

  // Clears, and gives back the memory that one large use would otherwise hold for good.
  void ClearAndLimit(size_t max_capacity) {
    size_ = 0;
    if (capacity_ > max_capacity) Buffer().Swap(*this);
  }

  void Swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void Grow(size_t capacity);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace kasatka
