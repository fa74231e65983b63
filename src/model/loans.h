#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "model/cell_iterator.h"

namespace kasatka {

// The large values of one cell block, which are sent from where they lie instead of being copied. Their places in the
// block stay unfilled, so its keys and lengths can be read as ever.
class Loans {
 public:
  static bool IsWorthIt(const Cell& cell) { return cell.value.size() >= kLeastBytes && cell.tags.empty(); }

  bool empty() const { return loans_.empty(); }
  // Of the files' blocks that they keep in memory.
  size_t held_bytes() const { return empty() ? 0 : loans_.back().held_bytes; }

  // For a cell of `source`. Does nothing, and is false, if the loans would then hold far more than is sent.
  bool AppendCell(const Cell& cell, const CellIterator& source, Buffer& block);
  // For a block that is cut to this size.
  void Truncate(size_t size);

  // The bytes of the whole block, in order.
  std::vector<std::string_view> Pieces(const Buffer& block) const;
  // Copies the values into their places, and lets go of them.
  void Repay(Buffer& block);

 private:
  static constexpr size_t kLeastBytes = 4096;
  static constexpr size_t kSpareHeldBytes = 4 << 20;  // Beyond twice the size of the cell block.

  struct Loan {
    size_t offset;
    std::string_view value;
    std::shared_ptr<const void> owner;  // Null if it is that of the loan before.
    const char* owned;
    size_t held_bytes;  // By this loan and those before it.
  };

  void Enlarge(Buffer& block, size_t capacity) const;

  std::vector<Loan> loans_;
};

}  // namespace kasatka
