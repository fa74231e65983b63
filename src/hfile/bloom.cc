#include "hfile/bloom.h"

namespace kasatka {
namespace {

// MurmurHash2, but for the last bytes, which Java takes as signed. That is why no library's will do.
uint32_t JavaMurmurHash(std::string_view key, uint32_t seed) {
  constexpr uint32_t kMultiplier = 0x5BD1E995;
  uint32_t hash = seed ^ static_cast<uint32_t>(key.size());
  for (; key.size() >= 4; key.remove_prefix(4)) {
    const uint32_t word = std::byteswap(LoadBigEndian<uint32_t>(key.data())) * kMultiplier;
    hash = (hash * kMultiplier) ^ ((word ^ (word >> 24)) * kMultiplier);
  }
  for (size_t i = 0; i < key.size(); ++i) hash ^= static_cast<uint32_t>(static_cast<int8_t>(key[i])) << (8 * i);
  if (!key.empty()) hash *= kMultiplier;
  hash = (hash ^ (hash >> 13)) * kMultiplier;
  return hash ^ (hash >> 15);
}

// Java takes the remainder of a signed number, and then its magnitude.
uint32_t BitOf(BloomHash key, uint32_t round, uint32_t bit_count) {
  const uint32_t hash = key.first + (round * key.step);
  return (static_cast<int32_t>(hash) < 0 ? -hash : hash) % bit_count;
}

}  // namespace

BloomHash::BloomHash(std::string_view key) : first(JavaMurmurHash(key, 0)), step(JavaMurmurHash(key, first)) {}

std::string_view BloomKeyOf(BloomShape shape, const CellKey& cell, Buffer& storage) {
  if (shape.kind == BloomKind::kRow) return cell.row;
  if (shape.kind == BloomKind::kRowPrefix) return cell.row.substr(0, shape.prefix_length);
  const CellKey column = CellKey::FirstOnColumn(cell.row, cell.qualifier);
  storage.Clear();
  EncodeKey(column, storage.Extend(KeyLength(column)));
  return storage.view();
}

void AppendBloomChunk(std::span<const BloomHash> keys, Buffer& out) {
  const auto length = static_cast<uint32_t>(((keys.size() * kBloomBitsPerKey) + 7) / 8);
  auto* bits = reinterpret_cast<uint8_t*>(out.Extend(length));
  std::fill_n(bits, length, 0);
  for (const BloomHash key : keys) {
    for (uint32_t round = 0; round < kBloomHashCount; ++round) {
      const uint32_t bit = BitOf(key, round, length * 8);
      bits[bit / 8] |= 1U << (bit % 8);
    }
  }
}

bool BloomChunkMayContain(std::string_view chunk, uint32_t hash_count, BloomHash key) {
  const auto bit_count = static_cast<uint32_t>(chunk.size() * 8);
  for (uint32_t round = 0; round < hash_count && bit_count > 0; ++round) {
    const uint32_t bit = BitOf(key, round, bit_count);
    if ((static_cast<uint8_t>(chunk[bit / 8]) & (1U << (bit % 8))) == 0) return false;
  }
  return true;
}

}  // namespace kasatka
