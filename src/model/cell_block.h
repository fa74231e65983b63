#pragma once

#include <iterator>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "model/cell.h"

namespace kasatka {

// A cell block is cells as HBase's KeyValueCodec sends them. Each is its length (4) and its KeyValue; if that leaves
// room, the length of its tags (2) and the tags follow. Writes arrive in this form and reads are gathered in it.

enum class Tags : bool { kDrop, kKeep };

inline void AppendCell(const Cell& cell, Tags tags, Buffer& block) {
  const bool tagged = tags == Tags::kKeep && !cell.tags.empty();
  const size_t length = KeyValueLength(cell) + (tagged ? 2 + cell.tags.size() : 0);
  char* to = EncodeKeyValue(cell, StoreBigEndian(block.Extend(4 + length), static_cast<uint32_t>(length)));
  if (tagged) StoreBytes(StoreBigEndian(to, static_cast<uint16_t>(cell.tags.size())), cell.tags);
}

// Views well-formed cells: ones that AppendCell wrote or TakeCells checked.
class Cells {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view bytes) : rest_(bytes) { ++*this; }

    const Cell& operator*() const { return cell_; }
    const Cell* operator->() const { return &cell_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return cell_.key_value == nullptr; }

    Iterator& operator++() {
      cell_.key_value = nullptr;
      if (rest_.empty()) return *this;
      DecodeKeyValue(rest_.data() + 4, cell_);
      rest_.remove_prefix(4 + size_t{LoadBigEndian<uint32_t>(rest_.data())});
      cell_.tags = cell_.value.end() == rest_.data() ? "" : std::string_view(cell_.value.end() + 2, rest_.data());
      return *this;
    }

   private:
    std::string_view rest_;
    Cell cell_;
  };

  Cells() = default;
  explicit Cells(std::string_view bytes) : bytes_(bytes) {}

  Iterator begin() const { return Iterator(bytes_); }
  static std::default_sentinel_t end() { return {}; }
  bool empty() const { return bytes_.empty(); }
  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// Checks the first `count` cells of untrusted bytes, and moves `block` past them.
StatusOr<Cells> TakeCells(std::string_view& block, size_t count);

}  // namespace kasatka
