#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "model/cell.h"

namespace kasatka {

// The large values of one cell block, which are sent from where they lie instead of being copied. Their places in the
// block stay unfilled, so its keys and lengths can be read as ever.
class Loans {
 public:
  static bool IsWorthIt(const Cell& cell) { return cell.value.size() >= kLeastBytes && cell.tags.empty(); }

  bool empty() const { return loans_.empty(); }

  // The cell has its `key_value`, which lasts as long as `owner`.
  void AppendCell(const Cell& cell, std::shared_ptr<const void> owner, Buffer& block);
  // For a block that is cut to this size.
  void Truncate(size_t size);

  // The bytes of the whole block, in order.
  std::vector<std::string_view> Pieces(const Buffer& block) const;
  // Copies the values into their places, and lets go of them.
  void Repay(Buffer& block);

 private:
  static constexpr size_t kLeastBytes = 4096;

  struct Loan {
    size_t offset;
    std::string_view value;
    std::shared_ptr<const void> owner;
  };

  void Enlarge(Buffer& block, size_t capacity) const;

  std::vector<Loan> loans_;
};

}  // namespace kasatka
