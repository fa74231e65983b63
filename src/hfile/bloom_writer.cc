#include "hfile/bloom_writer.h"

namespace kasatka {

void BloomWriter::AddKey(std::string_view key) {
  if (SameBytes(key, last_key_.view())) return;
  last_key_.Assign(key);
  if (pending_.empty() || pending_.back().keys.size() == keys_per_chunk_) pending_.push_back({std::string(key), {}});
  pending_.back().keys.emplace_back(key);
  ++key_count_;
}

void BloomWriter::WriteFullChunks() {
  if (!pending_.empty()) WriteChunks(pending_.size() - 1);
}

void BloomWriter::WriteAllChunks() { WriteChunks(pending_.size()); }

void BloomWriter::WriteChunks(size_t count) {
  for (Chunk& chunk : std::span(pending_).first(count)) {
    blocks_.Begin();
    AppendBloomChunk(chunk.keys, blocks_.buffer());
    total_bytes_ += blocks_.body_length();
    index_.push_back({blocks_.End(BlockType::kBloomChunk), std::move(chunk.first_key)});
  }
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<ptrdiff_t>(count));
}

void BloomWriter::WriteMeta() {
  blocks_.Begin();
  Buffer& out = blocks_.buffer();
  out.AppendBigEndian(kBloomFormatVersion);
  out.AppendBigEndian(total_bytes_);
  out.AppendBigEndian(kBloomHashCount);
  out.AppendBigEndian(kMurmurHashType);
  out.AppendBigEndian(key_count_);
  out.AppendBigEndian(key_count_);  // What the chunks could hold: each is sized to fit.
  out.AppendBigEndian(static_cast<uint32_t>(index_.size()));
  const std::string_view comparator =
      shape_.kind == BloomKind::kRowAndColumn ? "org.apache.hadoop.hbase.CellComparatorImpl" : "";
  out.AppendVLong(comparator.size());
  out.Append(comparator);
  AppendRootIndex(index_, out);
  blocks_.End(BlockType::kBloomMeta);
}

}  // namespace kasatka
