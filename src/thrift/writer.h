#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "thrift/wire.h"

namespace kasatka::thrift {

// Writes into room that is known to suffice. Apache's protocols check for room at every few bytes, and take a
// std::string for each value, which together would be most of a scan's time.
template <Encoding kEncoding>
class Pen {
 public:
  explicit Pen(char* at) : at_(at) {}

  char* at() const { return at_; }

  void Raw(std::string_view bytes) { at_ = StoreBytes(at_, bytes); }
  void Byte(uint8_t byte) { *at_++ = static_cast<char>(byte); }
  void Bool(bool value) { Byte(value ? 1 : kFalse); }
  void Stop() { Byte(0); }

  template <std::signed_integral T>
  void Integer(T value) {
    if (kIsCompact) return Varint((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(int64_t{value} >> 63));
    at_ = StoreBigEndian(at_, value);
  }

  void Size(size_t size) {
    if (kIsCompact) return Varint(size);
    at_ = StoreBigEndian(at_, static_cast<uint32_t>(size));
  }

  void Bytes(std::string_view bytes) {
    Size(bytes.size());
    Raw(bytes);
  }

  // `last_id` is that of the struct's field before, or zero.
  void Field(Type type, int16_t id, int16_t last_id) { FieldHead(CodeOf(type), id, last_id); }

  void BoolField(bool value, int16_t id, int16_t last_id) {
    if (kIsCompact) return FieldHead(value ? 1 : kFalse, id, last_id);
    Field(Type::kBool, id, last_id);
    Bool(value);
  }

  void List(Type type, size_t count) {
    Byte(CodeOf(type) | (kIsCompact ? std::min<size_t>(count, 0xF) << 4 : 0));
    if (!kIsCompact || count >= 0xF) Size(count);
  }

  void Map(Type key, Type value, size_t count) {
    if (kIsCompact) {
      Size(count);
      if (count > 0) Byte(CodeOf(key) << 4 | CodeOf(value));
    } else {
      Byte(CodeOf(key));
      List(value, count);
    }
  }

 private:
  static constexpr bool kIsCompact = kEncoding == Encoding::kCompact;
  static constexpr uint8_t kFalse = kIsCompact ? 2 : 0;
  static constexpr auto kCodes = [] {
    std::array<uint8_t, kCompactTypes.size()> codes{};
    for (uint8_t code = codes.size(); code-- > 0;) codes[std::to_underlying(kCompactTypes[code])] = code;
    return codes;
  }();

  static uint8_t CodeOf(Type type) { return kIsCompact ? kCodes[std::to_underlying(type)] : std::to_underlying(type); }

  void FieldHead(uint8_t code, int16_t id, int16_t last_id) {
    const int step = id - last_id;
    if (kIsCompact && step > 0 && step <= 0xF) return Byte(step << 4 | code);
    Byte(code);
    Integer(id);
  }

  void Varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) Byte(value | 0x80);
    Byte(value);
  }

  char* at_;
};

// Bytes of a reply that are sent from where they lie, so as not to be copied into it.
struct Loan {
  size_t offset = 0;  // In the reply's buffer.
  std::string_view bytes;
};

// Where a reply is gathered.
struct Writer {
  // Room for a few headers and numbers, which each Put has beyond what it asks for.
  static constexpr size_t kSpareBytes = 64;
  static constexpr size_t kLeastLoanBytes = 4 << 10;

  // Calls `write` with a Pen.
  void Put(size_t most_bytes, auto write) const {
    char* const room = buffer.Extend(most_bytes + kSpareBytes);
    const auto with = [&](auto pen) {
      write(pen);
      buffer.Truncate(pen.at() - buffer.data());
    };
    encoding == Encoding::kCompact ? with(Pen<Encoding::kCompact>(room)) : with(Pen<Encoding::kBinary>(room));
  }

  bool Borrows(std::string_view value) const { return value.size() >= kLeastLoanBytes && loans != nullptr; }

  // For a value that outlasts the reply.
  void PutValue(auto& pen, std::string_view value) const {
    if (!Borrows(value)) [[likely]] {
      return pen.Bytes(value);
    }
    pen.Size(value.size());
    loans->push_back({static_cast<size_t>(pen.at() - buffer.data()), value});
  }

  void Field(Type type, int16_t id, int16_t last_id) const;
  void BoolField(bool value, int16_t id, int16_t last_id) const;
  void List(Type type, size_t count) const;
  void Map(Type key, Type value, size_t count) const;
  size_t size() const;  // With the loans.
  void Stop() const { buffer.AppendBigEndian(uint8_t{0}); }

  Buffer& buffer;
  Encoding encoding;
  std::vector<Loan>* loans = nullptr;  // Null if the reply must be in one piece.
};

void Encode(const Writer& out, bool value);
void Encode(const Writer& out, int32_t value);
void Encode(const Writer& out, int64_t value);
void Encode(const Writer& out, std::string_view value);

}  // namespace kasatka::thrift
