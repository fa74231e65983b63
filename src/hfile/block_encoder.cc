#include <bit>

#include "hfile/encoding.h"
#include "hfile/encoding_flags.h"

namespace kasatka {
namespace {

using encoding::kStampAndTypeLength;

std::string_view KeyOf(const Cell& cell) { return {cell.key_value + kKeyValueHeaderLength, cell.value.begin()}; }

// Of the row, family and qualifier.
size_t SharedLength(const Cell& cell, const Cell* last) {
  if (last == nullptr) return 0;
  const std::string_view key = KeyOf(cell);
  return CommonPrefixLength(key.substr(0, std::min(key.size(), KeyOf(*last).size()) - kStampAndTypeLength),
                            KeyOf(*last));
}

void EncodeByPrefix(const Cell& cell, const Cell* last, Buffer& out) {
  const std::string_view key = KeyOf(cell);
  const size_t shared = SharedLength(cell, last);
  out.AppendVarint(key.size() - shared);
  out.AppendVarint(cell.value.size());
  out.AppendVarint(shared);
  out.Append(key.substr(shared));
  out.Append(cell.value);
}

// Its flags, and its bytes in the low end of `stamp`.
uint8_t ShortenDiffStamp(const Cell& cell, const Cell* last, uint64_t& stamp, size_t& length) {
  const auto magnitude = [](uint64_t number) { return static_cast<int64_t>(number) < 0 ? -number : number; };
  const auto length_of = [&](uint64_t number) {
    return static_cast<size_t>(std::bit_width(magnitude(number) | 1) + 7) / 8;
  };
  uint8_t flags = 0;
  stamp = cell.timestamp;
  if (last != nullptr && length_of(last->timestamp - stamp) < length_of(stamp)) {
    stamp = last->timestamp - stamp;
    flags = encoding::kStampIsDifference;
  }
  length = length_of(stamp);
  if (static_cast<int64_t>(stamp) < 0) flags |= encoding::kStampIsNegative;
  stamp = magnitude(stamp);
  return flags | (length - 1) << encoding::kStampLengthShift;
}

void EncodeByDiff(BlockEncoding kind, const Cell& cell, const Cell* last, Buffer& out) {
  if (last == nullptr && kind == BlockEncoding::kFastDiff) {
    out.AppendBigEndian(uint8_t{0});
    return EncodeByPrefix(cell, nullptr, out);
  }
  const std::string_view key = KeyOf(cell);
  const encoding::SameFlags same = encoding::SameFlagsOf(kind);
  uint8_t flags = 0;
  if (last == nullptr) {
    out.Append({cell.family.data() - 1, cell.family.end()});
  } else {
    flags |= key.size() == KeyOf(*last).size() ? same.key_length : 0;
    flags |= cell.value.size() == last->value.size() ? same.value_length : 0;
    flags |= cell.type == last->type ? same.type : 0;
    flags |= same.value != 0 && cell.value == last->value ? same.value : 0;
  }
  uint64_t number = 0;
  std::string_view stamp(cell.qualifier.end(), sizeof number);
  if (kind == BlockEncoding::kDiff) {
    size_t length = 0;
    flags |= ShortenDiffStamp(cell, last, number, length);
    stamp = {reinterpret_cast<const char*>(&number), length};
  } else {
    const size_t shared = CommonPrefixLength({last->qualifier.end(), encoding::kSharedStampBytes}, stamp);
    flags |= shared;
    stamp.remove_prefix(shared);
  }

  const size_t shared = SharedLength(cell, last);
  out.AppendBigEndian(flags);
  if ((flags & same.key_length) == 0) out.AppendVarint(key.size());
  if ((flags & same.value_length) == 0) out.AppendVarint(cell.value.size());
  out.AppendVarint(shared);
  const char* const rest = key.data() + shared;
  if (rest < cell.row.end()) out.Append({rest, cell.row.end()});
  out.Append({std::max(rest, cell.qualifier.data()), cell.qualifier.end()});
  out.Append(stamp);
  if ((flags & same.type) == 0) out.AppendBigEndian(static_cast<uint8_t>(cell.type));
  if ((flags & same.value) == 0) out.Append(cell.value);
}

void AppendRowIndex(CellLayout layout, std::string_view plain, Buffer& out) {
  const size_t count_at = out.size();
  out.Extend(4);
  std::string_view row;
  Cell cell;
  for (const char* at = plain.begin(); at != plain.end(); row = cell.row) {
    const auto offset = static_cast<uint32_t>(at - plain.begin());
    at = ReadFromDataBlock(at, layout, cell);
    if (!SameBytes(cell.row, row)) out.AppendBigEndian(offset);
  }
  StoreBigEndian(out.data() + count_at, static_cast<uint32_t>(((out.size() - count_at) / 4) - 1));
  out.AppendBigEndian(static_cast<uint32_t>(plain.size()));
}

}  // namespace

void EncodeBlock(BlockEncoding encoding, CellLayout layout, std::string_view plain, Buffer& out) {
  out.AppendBigEndian(encoding::IdOf(encoding));
  if (encoding == BlockEncoding::kRowIndex) {
    out.Append(plain);
    return AppendRowIndex(layout, plain, out);
  }
  out.AppendBigEndian(static_cast<uint32_t>(plain.size()));
  Cell cell;
  Cell last;
  for (const char* at = plain.begin(); at != plain.end(); last = cell) {
    const Cell* const before = at == plain.begin() ? nullptr : &last;
    at = ReadFromDataBlock(at, layout, cell);
    encoding == BlockEncoding::kPrefix ? EncodeByPrefix(cell, before, out) : EncodeByDiff(encoding, cell, before, out);
    if (layout.has_tags) {
      out.AppendVarint(cell.tags.size());
      out.Append(cell.tags);
    }
    if (layout.has_sequence_ids) out.AppendVLong(cell.sequence_id);
  }
}

}  // namespace kasatka
