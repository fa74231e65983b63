#include "model/cell.h"

#include "base/byte_reader.h"

namespace kasatka {
namespace {

// A tag is its length (2), its type (1) and its value. The length counts the type.
constexpr char kTtlTagType = 8;
constexpr uint16_t kTtlTagLength = 9;

}  // namespace

char* EncodeKey(const CellKey& key, char* to) {
  to = StoreBytes(StoreBigEndian(to, static_cast<uint16_t>(key.row.size())), key.row);
  to = StoreBytes(StoreBigEndian(to, static_cast<uint8_t>(key.family.size())), key.family);
  to = StoreBigEndian(StoreBytes(to, key.qualifier), key.timestamp);
  return StoreBigEndian(to, static_cast<uint8_t>(key.type));
}

std::string EncodeKey(const CellKey& key) {
  std::string bytes(KeyLength(key), '\0');
  EncodeKey(key, bytes.data());
  return bytes;
}

std::optional<int64_t> TtlMillisOf(std::string_view tags) {
  for (ByteReader in(tags); !in.empty();) {
    const std::string_view tag = in.Bytes(in.BigEndian<uint16_t>());
    if (tag.size() == kTtlTagLength && tag.front() == kTtlTagType) return LoadBigEndian<int64_t>(tag.data() + 1);
  }
  return std::nullopt;
}

std::string TtlTag(int64_t ttl_millis) { return ToBigEndian(kTtlTagLength) + kTtlTagType + ToBigEndian(ttl_millis); }

}  // namespace kasatka
