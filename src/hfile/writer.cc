#include "hfile/writer.h"

#include "hfile/encoding.h"

namespace kasatka {
namespace {

// The shortest start of `right` that is after `left`.
std::string_view Distinguishing(std::string_view left, std::string_view right) {
  return right.substr(0, CommonPrefixLength(left, right) + 1);
}

// A short key after `left` and not after `right`. A seek to the start of a row or column lands beside such a key,
// so it never reads the block before.
CellKey Separator(const CellKey& left, const CellKey& right) {
  if (left.row != right.row) return CellKey::FirstOnRow(Distinguishing(left.row, right.row));
  if (left.qualifier == right.qualifier) return right;
  return {.row = right.row, .family = right.family, .qualifier = Distinguishing(left.qualifier, right.qualifier)};
}

BlockFormat FormatOf(Codec codec, const Settings& settings) {
  return {.codec = codec,
          .checksum = settings.checksum == "CRC32" ? ChecksumType::kCrc32 : ChecksumType::kCrc32c,
          .bytes_per_checksum = static_cast<uint32_t>(settings.bytes_per_checksum)};
}

}  // namespace

HFileWriter::HFileWriter(std::unique_ptr<WritableFile> file, const FamilyOptions& family, Codec codec, Tags tags)
    : block_bytes_(family.block_bytes),
      blocks_(std::move(file), FormatOf(codec, family.settings)),
      index_(blocks_, family.settings.index_block_bytes) {
  if (family.bloom.kind != BloomKind::kNone) bloom_.emplace(blocks_, family.bloom, family.settings.bloom_block_bytes);
  trailer_.codec = codec;
  info_.bloom = family.bloom;
  info_.encoding = family.encoding;
  info_.layout.has_tags = tags == Tags::kKeep;
}

Status HFileWriter::Add(const Cell& cell) {
  bool starts_row = true;
  if (trailer_.cell_count > 0) {
    const CellKey last = DecodeKey(LastKey());
    const int row_order = CompareBytes(last.row, cell.row);
    const int order = row_order != 0 ? row_order : CompareInRow(last, cell);
    KASATKA_CHECK(order <= 0);
    starts_row = row_order != 0;
    // Equal keys stay in one block, since the index could not tell two apart.
    if (blocks_.body_length() >= block_bytes_ && order != 0) RETURN_IF_ERROR(EndDataBlock());
  }
  if (block_key_.empty()) BeginDataBlock(cell);
  if (bloom_) bloom_->Add(cell, starts_row);
  info_.row_count += starts_row ? 1 : 0;
  last_cell_at_ = blocks_.buffer().size();
  AppendToDataBlock(cell, info_.layout, blocks_.buffer());
  Count(cell);
  return {};
}

std::string_view HFileWriter::LastKey() {
  const char* key_value = blocks_.buffer().data() + last_cell_at_;
  return {key_value + kKeyValueHeaderLength, LoadBigEndian<uint32_t>(key_value)};
}

void HFileWriter::Count(const Cell& cell) {
  ++trailer_.cell_count;
  key_bytes_ += KeyLength(cell);
  value_bytes_ += cell.value.size();
  info_.max_tags_length = std::max<uint32_t>(info_.max_tags_length, cell.tags.size());
  // A marker that hides all earlier versions matters to a read of any earlier time.
  const bool reaches_back = cell.type == CellType::kDeleteColumn || cell.type == CellType::kDeleteFamily;
  info_.min_timestamp = std::min(info_.min_timestamp, reaches_back ? 0 : cell.timestamp);
  info_.max_timestamp = std::max(info_.max_timestamp, cell.timestamp);
  if (cell.type == CellType::kPut) {
    info_.earliest_put_timestamp = std::min(info_.earliest_put_timestamp, cell.timestamp);
  } else if (IsOfFamily(cell.type)) {
    ++info_.delete_family_count;
  } else {
    ++info_.delete_column_count;
  }
}

void HFileWriter::BeginDataBlock(const Cell& first) {
  block_key_ = info_.last_key.empty() ? EncodeKey(first) : EncodeKey(Separator(DecodeKey(info_.last_key), first));
  blocks_.Begin();
}

Status HFileWriter::EndDataBlock() {
  info_.last_key = LastKey();
  const bool encodes = info_.encoding != BlockEncoding::kNone;
  if (encodes) {
    encoded_.Clear();
    EncodeBlock(info_.encoding, info_.layout, blocks_.body(), encoded_);
    blocks_.ReplaceBody(encoded_.view());
  }
  const BlockHandle handle = blocks_.End(encodes ? BlockType::kEncodedData : BlockType::kData);
  trailer_.first_data_offset = 0;
  trailer_.last_data_offset = static_cast<int64_t>(handle.offset);
  index_.Add({handle, std::exchange(block_key_, {})});
  if (bloom_) bloom_->WriteFullChunks();
  return blocks_.WriteIfFull();
}

Status HFileWriter::Finish(FileOrigin origin) {
  if (trailer_.cell_count > 0) {
    RETURN_IF_ERROR(EndDataBlock());
    info_.average_key_length = key_bytes_ / trailer_.cell_count;
    info_.average_value_length = value_bytes_ / trailer_.cell_count;
  } else {
    bloom_.reset();
    info_.bloom.kind = BloomKind::kNone;
  }
  info_.origin = std::move(origin);
  if (bloom_) bloom_->WriteAllChunks();

  index_.Finish(trailer_);
  blocks_.Begin();  // The index of meta blocks, of which we write none.
  blocks_.End(BlockType::kRootIndex);
  blocks_.Begin();
  AppendFileInfo(info_, bloom_ ? bloom_->last_key() : "", blocks_.buffer());
  trailer_.file_info_offset = blocks_.End(BlockType::kFileInfo).offset;
  if (bloom_) bloom_->WriteMeta();

  trailer_.uncompressed_bytes = blocks_.plain_bytes() + kTrailerLength;
  AppendTrailer(trailer_, blocks_.buffer());
  return blocks_.Finish();
}

}  // namespace kasatka
