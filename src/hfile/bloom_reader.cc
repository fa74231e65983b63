#include "hfile/bloom_reader.h"

#include "hfile/reader.h"

namespace kasatka {
namespace {

constexpr uint32_t kMaxHashCount = 64;

// To ask about more would cost as much as to read the block.
constexpr size_t kMaxColumnsAsked = 8;

}  // namespace

Status BloomReader::Decode(BloomShape shape, std::string_view description) {
  ByteReader in(description);
  const auto version = in.BigEndian<uint32_t>();
  in.Bytes(8);  // Its size.
  hash_count_ = in.BigEndian<uint32_t>();
  const auto hash_type = in.BigEndian<uint32_t>();
  in.Bytes(16);  // The keys that it holds, and could.
  const auto chunk_count = in.BigEndian<uint32_t>();
  in.Bytes(in.VLong());  // A comparator's name.
  if (!in.ok() || version != kBloomFormatVersion || hash_count_ > kMaxHashCount) {
    return Error(Code::kCorruption, "the Bloom filter is malformed");
  }
  if (hash_type != kMurmurHashType) return {};  // The file is whole without it.
  using Keys = IndexBlock::Keys;
  ASSIGN_OR_RETURN(root_, MakeRootIndex(in.rest(), chunk_count,
                                        shape.kind == BloomKind::kRowAndColumn ? Keys::kCells : Keys::kRows));
  shape_ = shape;
  return {};
}

StatusOr<bool> BloomReader::MayAnswer(const HFileReader& file, BloomQuestion& question, Blocking blocking) const {
  const std::string_view row = question.first_row;
  const bool one_row = !row.empty() && SameBytes(row, question.last_row);
  switch (shape_.kind) {
    case BloomKind::kRow:
      if (!one_row) break;
      if (!question.row_hash) question.row_hash.emplace(row);
      return MayHold(file, CellKey::FirstOnRow(row), *question.row_hash, blocking);
    case BloomKind::kRowPrefix: {
      if (!one_row && CommonPrefixLength(row, question.last_row) < shape_.prefix_length) break;
      const std::string_view prefix = row.substr(0, shape_.prefix_length);
      return MayHold(file, CellKey::FirstOnRow(prefix), BloomHash(prefix), blocking);
    }
    case BloomKind::kRowAndColumn:
      if (!one_row || question.qualifiers.empty() || question.qualifiers.size() > kMaxColumnsAsked) break;
      for (const std::string& qualifier : question.qualifiers) {
        if (StatusOr<bool> held = MayHoldColumn(file, row, qualifier, blocking); !held.ok() || *held) return held;
      }
      return MayHoldColumn(file, row, {}, blocking);  // Where the markers that delete a family are.
    case BloomKind::kNone:
      break;
  }
  return true;
}

StatusOr<bool> BloomReader::MayHoldColumn(const HFileReader& file, std::string_view row, std::string_view qualifier,
                                          Blocking blocking) const {
  thread_local Buffer storage;
  const CellKey column = CellKey::FirstOnColumn(row, qualifier);
  return MayHold(file, column, BloomHash(BloomKeyOf(shape_, column, storage)), blocking);
}

StatusOr<bool> BloomReader::MayHold(const HFileReader& file, const CellKey& place, BloomHash hash,
                                    Blocking blocking) const {
  const size_t count = AsIndex(root_).CountNotAfter(place);
  if (count == 0) return false;
  ASSIGN_OR_RETURN(const Shared<Block> chunk, file.Child(root_, count - 1, BlockType::kBloomChunk, blocking, true));
  return BloomChunkMayContain(chunk->body, hash_count_, hash);
}

}  // namespace kasatka
