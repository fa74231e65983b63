#include "model/loans.h"

namespace kasatka {

bool Loans::AppendCell(const Cell& cell, const CellIterator& source, Buffer& block) {
  const auto length = static_cast<uint32_t>(KeyValueLength(cell));
  const size_t size = block.size() + sizeof length + length;
  const std::string_view owned = source.OwnedBytes();
  const bool is_held = !owned.empty() && !empty() && loans_.back().owned == owned.data();
  const size_t held = held_bytes() + (is_held ? 0 : owned.size());
  if (held > (2 * size) + kSpareHeldBytes) return false;

  if (size > block.capacity()) Enlarge(block, 2 * size);
  block.AppendBigEndian(length);
  block.Append({cell.key_value, cell.value.data()});
  loans_.push_back({block.size(), cell.value, is_held ? nullptr : source.Owner(), owned.data(), held});
  block.Extend(cell.value.size());
  return true;
}

// Left to itself, the block would copy its unfilled places too.
void Loans::Enlarge(Buffer& block, size_t capacity) const {
  Buffer larger;
  larger.Reserve(capacity);
  for (const Loan& loan : loans_) {
    larger.Append(block.view().substr(larger.size(), loan.offset - larger.size()));
    larger.Extend(loan.value.size());
  }
  larger.Append(block.view().substr(larger.size()));
  block.Swap(larger);
}

void Loans::Truncate(size_t size) {
  while (!loans_.empty() && loans_.back().offset >= size) loans_.pop_back();
}

std::vector<std::string_view> Loans::Pieces(const Buffer& block) const {
  std::vector<std::string_view> pieces;
  pieces.reserve((2 * loans_.size()) + 1);
  size_t offset = 0;
  for (const Loan& loan : loans_) {
    pieces.push_back(block.view().substr(offset, loan.offset - offset));
    pieces.push_back(loan.value);
    offset = loan.offset + loan.value.size();
  }
  pieces.push_back(block.view().substr(offset));
  return pieces;
}

void Loans::Repay(Buffer& block) {
  for (const Loan& loan : loans_) StoreBytes(block.data() + loan.offset, loan.value);
  loans_.clear();
}

}  // namespace kasatka
