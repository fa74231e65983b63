#include <algorithm>
#include <span>
#include <vector>

#include "hfile/claimed_length.h"
#include "hfile/encoding.h"
#include "hfile/encoding_flags.h"

namespace kasatka {
namespace {

using encoding::kStampAndTypeLength;

// Each tag of a block is spelt out once and then named by its place here. A new one replaces the least recently used.
class TagDictionary {
 public:
  std::string_view Read(ByteReader& in) {
    const auto high = in.BigEndian<uint8_t>();
    size_t index = entries_.size();
    if (high != kSpeltOut) {
      index = high << 8 | in.BigEndian<uint8_t>();
    } else if (entries_.size() < kCapacity) {
      entries_.push_back({.tag = in.Delimited()});
    } else {
      index = std::ranges::min_element(entries_, {}, &Entry::used_at) - entries_.begin();
      entries_[index].tag = in.Delimited();
    }
    if (index >= entries_.size()) {
      in.Fail();
      return {};
    }
    entries_[index].used_at = ++uses_;
    return entries_[index].tag;
  }

 private:
  static constexpr uint8_t kSpeltOut = 0xFF;
  static constexpr size_t kCapacity = 127;

  struct Entry {
    std::string_view tag;
    uint64_t used_at = 0;
  };
  std::vector<Entry> entries_;
  uint64_t uses_ = 0;
};

// Writes each cell where it belongs, and copies what it shares from the one before. Any fault fails the reader.
class Decoder {
 public:
  Decoder(BlockEncoding kind, CellLayout layout, std::string_view encoded, std::span<char> room)
      : kind_(kind), layout_(layout), in_(encoded), to_(room.data()), end_(room.data() + room.size()) {}

  Filled Run() {
    const char* const first = to_;
    if (kind_ == BlockEncoding::kDiff) {
      const std::string_view start = in_.rest();
      family_ = start.substr(0, 1 + in_.Bytes(in_.BigEndian<uint8_t>()).size());
    }
    while (!in_.empty()) {
      const bool whole_key = kind_ == BlockEncoding::kPrefix || (kind_ == BlockEncoding::kFastDiff && key_.empty());
      const uint8_t flags = kind_ == BlockEncoding::kPrefix ? 0 : in_.BigEndian<uint8_t>();
      whole_key ? ReadByPrefix() : ReadByDiff(flags);
      ReadTrailer();
    }
    if (out_of_room_) return kOutOfRoom;
    return in_.ok() ? Filled(to_ - first) : std::nullopt;
  }

 private:
  void Put(std::string_view bytes) {
    if (bytes.size() > static_cast<size_t>(end_ - to_)) [[unlikely]] {
      out_of_room_ |= in_.ok();
      return in_.Fail();
    }
    to_ = StoreBytes(to_, bytes);
  }

  template <typename T>
  void PutNumber(T number) {
    std::array<char, sizeof number> bytes;
    StoreBigEndian(bytes.data(), number);
    Put({bytes.data(), bytes.size()});
  }

  // Returns where the key begins.
  const char* BeginCell(size_t key_length, size_t value_length, size_t shared) {
    if (shared > key_.size() || key_length < kKeyOverhead) in_.Fail();
    PutNumber(static_cast<uint32_t>(key_length));
    PutNumber(static_cast<uint32_t>(value_length));
    const char* key = to_;
    Put(key_.substr(0, shared));
    return key;
  }

  void EndCell(const char* key, std::string_view value) {
    key_ = {key, to_};
    Put(value);
    value_ = {key_.end(), to_};
  }

  void ReadByPrefix() {
    const size_t rest_length = in_.Varint();
    const size_t value_length = in_.Varint();
    const size_t shared = in_.Varint();
    const char* key = BeginCell(shared + rest_length, value_length, shared);
    Put(in_.Bytes(rest_length));
    EndCell(key, in_.Bytes(value_length));
    if (kind_ == BlockEncoding::kPrefix) return;
    if (!IsWellFormedKey(key_)) return in_.Fail();
    const std::string_view family = DecodeKey(key_).family;
    family_ = {family.data() - 1, family.end()};
  }

  void ReadByDiff(uint8_t flags) {
    const encoding::SameFlags same = encoding::SameFlagsOf(kind_);
    const size_t key_length = (flags & same.key_length) != 0 ? key_.size() : in_.Varint();
    const size_t value_length = (flags & same.value_length) != 0 ? value_.size() : in_.Varint();
    const size_t shared = in_.Varint();
    const char* key = BeginCell(key_length, value_length, shared);
    if (shared < 2) Put(in_.Bytes(2 - shared));
    if (!in_.ok()) return;
    // The family is left out, so it is put back unless it came with the whole of the row.
    const size_t row_end = 2 + LoadBigEndian<uint16_t>(key);
    if (shared < row_end) {
      Put(in_.Bytes(row_end - (to_ - key)));
      Put(family_);
    }
    Put(in_.Bytes(key_length - kStampAndTypeLength - (to_ - key)));

    constexpr std::string_view kNothingBefore("\0\0\0\0\0\0\0\0\0", kStampAndTypeLength);
    const std::string_view last = key_.empty() ? kNothingBefore : key_.substr(key_.size() - kStampAndTypeLength);
    ReadStamp(flags, last);
    Put((flags & same.type) != 0 ? last.substr(8) : in_.Bytes(1));
    EndCell(key, (flags & same.value) != 0 ? value_ : in_.Bytes(value_length));
    if (value_.size() != value_length) in_.Fail();
  }

  void ReadStamp(uint8_t flags, std::string_view last) {
    if (kind_ == BlockEncoding::kFastDiff) {
      const size_t shared = flags & encoding::kSharedStampBytes;
      Put(last.substr(0, shared));
      return Put(in_.Bytes(8 - shared));
    }
    uint64_t stamp = 0;
    StoreBytes(reinterpret_cast<char*>(&stamp), in_.Bytes((flags >> encoding::kStampLengthShift & 7) + 1));
    if ((flags & encoding::kStampIsNegative) != 0) stamp = -stamp;
    PutNumber((flags & encoding::kStampIsDifference) != 0 ? LoadBigEndian<uint64_t>(last.data()) - stamp : stamp);
  }

  void ReadTrailer() {
    if (layout_.has_tags) {
      const size_t length = in_.Varint();
      PutNumber(static_cast<uint16_t>(length));
      const char* tags = to_;
      if (!layout_.compresses_tags) Put(in_.Bytes(length));
      while (in_.ok() && static_cast<size_t>(to_ - tags) < length) {
        const std::string_view tag = dictionary_.Read(in_);
        PutNumber(static_cast<uint16_t>(tag.size()));
        Put(tag);
      }
      if (to_ - tags != static_cast<uint16_t>(length)) in_.Fail();
    }
    if (layout_.has_sequence_ids) Put(in_.Bytes(in_.empty() ? 1 : VLongLength(in_.rest().front())));
  }

  const BlockEncoding kind_;
  const CellLayout layout_;
  ByteReader in_;
  char* to_;
  char* const end_;
  bool out_of_room_ = false;
  std::string_view family_;  // After its length.
  std::string_view key_;     // The last cell's.
  std::string_view value_;
  TagDictionary dictionary_;
};

}  // namespace

StatusOr<std::string_view> DecodeBlock(BlockEncoding encoding, CellLayout layout, std::string_view body,
                                       Buffer& storage) {
  ByteReader in(body);
  std::string_view plain;
  if (in.BigEndian<uint16_t>() != encoding::IdOf(encoding) || in.rest().size() < 4) {
    in.Fail();
  } else if (encoding == BlockEncoding::kRowIndex) {
    plain = in.Bytes(LoadBigEndian<uint32_t>(body.end() - 4));  // We index every block ourselves.
  } else if (const auto length = in.BigEndian<int32_t>(); length > 0) {
    storage.Clear();
    const auto decode = [&](std::span<char> room) { return Decoder(encoding, layout, in.rest(), room).Run(); };
    if (AppendExpanded(length, body.size(), storage, decode)) plain = storage.view();
  }
  if (in.ok() && !plain.empty()) return plain;
  return Error(Code::kCorruption, "a data block is not well-formed {}", NameIn(kBlockEncodingNames, encoding));
}

}  // namespace kasatka
