#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/buffer.h"
#include "base/bytes.h"

namespace kasatka {

// In a write, this asks the server for a timestamp.
inline constexpr int64_t kLatestTimestamp = INT64_MAX;
inline constexpr size_t kMaxRowLength = INT16_MAX;
inline constexpr size_t kMaxFamilyLength = INT8_MAX;

// The numbers are HBase's. At one timestamp the larger sorts first, so a marker comes before what it hides.
enum class CellType : uint8_t {
  kMinimum = 0,  // Only in keys to seek to.
  kPut = 4,
  kDelete = 8,  // One version of one column.
  kDeleteFamilyVersion = 10,
  kDeleteColumn = 12,
  kDeleteFamily = 14,
  kMaximum = 255,  // Only in keys to seek to.
};

inline bool IsDelete(CellType type) { return type != CellType::kPut; }
inline bool IsOfFamily(CellType type) {
  return type == CellType::kDeleteFamily || type == CellType::kDeleteFamilyVersion;
}

// A position among cells. Like Cell, it only views bytes that something else owns.
struct CellKey {
  static CellKey FirstOnRow(std::string_view row) { return {.row = row}; }
  static CellKey FirstOnColumn(std::string_view row, std::string_view qualifier) {
    return {.row = row, .qualifier = qualifier};
  }
  static CellKey LastOnColumn(std::string_view row, std::string_view qualifier) {
    return {.row = row, .qualifier = qualifier, .timestamp = INT64_MIN, .type = CellType::kMinimum};
  }

  std::string_view row;
  std::string_view family;
  std::string_view qualifier;
  int64_t timestamp = kLatestTimestamp;
  CellType type = CellType::kMaximum;
};

struct Cell : CellKey {
  std::string_view value;
  std::string_view tags;
  uint64_t sequence_id = 0;
  // The KeyValue that all the above view, which can be copied whole. Whoever changes a field clears it.
  const char* key_value = nullptr;
};

// HBase's order within one row of one family.
inline int CompareInRow(const CellKey& a, const CellKey& b) {
  if (const int order = CompareBytes(a.qualifier, b.qualifier); order != 0) return order;
  if (a.timestamp != b.timestamp) return a.timestamp > b.timestamp ? -1 : 1;
  return static_cast<int>(b.type) - static_cast<int>(a.type);
}

// HBase's order within one family.
inline int CompareInFamily(const CellKey& a, const CellKey& b) {
  const int order = CompareBytes(a.row, b.row);
  return order != 0 ? order : CompareInRow(a, b);
}

// HBase's KeyValue is the one layout of a cell on the wire, in the log, in MemStores and in blocks:
//   key length (4), value length (4), key, value
// where a key is
//   row length (2), row, family length (1), family, qualifier, timestamp (8), type (1)
inline constexpr size_t kKeyValueHeaderLength = 8;
inline constexpr size_t kKeyOverhead = 12;

inline size_t KeyLength(const CellKey& key) {
  return kKeyOverhead + key.row.size() + key.family.size() + key.qualifier.size();
}

inline size_t KeyValueLength(const Cell& cell) { return kKeyValueHeaderLength + KeyLength(cell) + cell.value.size(); }

// Whether DecodeKey may be given these bytes.
inline bool IsWellFormedKey(std::string_view key) {
  if (key.size() < kKeyOverhead) return false;
  const size_t row_length = LoadBigEndian<uint16_t>(key.data());
  return row_length <= key.size() - kKeyOverhead &&
         static_cast<uint8_t>(key[2 + row_length]) <= key.size() - kKeyOverhead - row_length;
}

inline std::string_view RowOfKey(const char* key) { return {key + 2, LoadBigEndian<uint16_t>(key)}; }

inline void DecodeKey(std::string_view bytes, CellKey& key) {
  key.row = RowOfKey(bytes.data());
  const char* family = key.row.end() + 1;
  const char* timestamp = bytes.end() - 9;
  key.family = {family, static_cast<uint8_t>(family[-1])};
  key.qualifier = {key.family.end(), timestamp};
  key.timestamp = LoadBigEndian<int64_t>(timestamp);
  key.type = static_cast<CellType>(bytes.back());
}

inline CellKey DecodeKey(std::string_view bytes) {
  CellKey key;
  DecodeKey(bytes, key);
  return key;
}

// Needs bytes that have been checked. Leaves the tags and the sequence id alone.
inline void DecodeKeyValue(const char* key_value, Cell& cell) {
  const std::string_view key(key_value + kKeyValueHeaderLength, LoadBigEndian<uint32_t>(key_value));
  DecodeKey(key, cell);
  cell.value = {key.end(), LoadBigEndian<uint32_t>(key_value + 4)};
  cell.key_value = key_value;
}

// Each returns the byte after what it wrote.
char* EncodeKey(const CellKey& key, char* to);
inline char* EncodeKeyValue(const Cell& cell, char* to) {
  if (cell.key_value != nullptr) return StoreBytes(to, {cell.key_value, cell.value.end()});
  to = StoreBigEndian(to, static_cast<uint32_t>(KeyLength(cell)));
  to = StoreBigEndian(to, static_cast<uint32_t>(cell.value.size()));
  return StoreBytes(EncodeKey(cell, to), cell.value);
}

std::string EncodeKey(const CellKey& key);

inline auto ColumnOf(const Cell& cell) { return std::pair(cell.family, cell.qualifier); }

// A cell's own time to live, which is kept as a tag.
std::optional<int64_t> TtlMillisOf(std::string_view tags);
std::string TtlTag(int64_t ttl_millis);

}  // namespace kasatka
