#include "model/cell_block.h"

#include "base/byte_reader.h"

namespace kasatka {
namespace {

bool IsWellFormed(std::string_view cell) {
  ByteReader in(cell);
  const auto key_length = in.BigEndian<uint32_t>();
  const auto value_length = in.BigEndian<uint32_t>();
  const std::string_view key = in.Bytes(key_length);
  in.Bytes(value_length);
  if (!in.empty()) in.Bytes(in.BigEndian<uint16_t>());
  return in.ok() && in.empty() && IsWellFormedKey(key);
}

}  // namespace

StatusOr<Cells> TakeCells(std::string_view& block, size_t count) {
  ByteReader in(block);
  for (size_t i = 0; i < count; ++i) {
    if (in.empty()) return Error(Code::kInvalidArgument, "the cell block ends after {} of {} cells", i, count);
    if (!IsWellFormed(in.Bytes(in.BigEndian<uint32_t>()))) {
      return Error(Code::kInvalidArgument, "cell {} of the cell block is malformed", i);
    }
  }
  const Cells cells(block.substr(0, block.size() - in.rest().size()));
  block = in.rest();
  return cells;
}

}  // namespace kasatka
