#include "hfile/metadata.h"

#include "base/config.h"
#include "model/attribute_reader.h"
#include "proto/convert.h"
#include "proto/hfile.pb.h"

namespace kasatka {
namespace {

constexpr std::string_view kTrailerMagic = "TRABLK\"$";
constexpr uint32_t kMajorVersion = 3;
constexpr uint32_t kMinorVersion = 3;
constexpr uint32_t kMaxIndexLevels = 16;
// The name by which HBase 1 knew the cell order, and which HBase 2 still writes.
constexpr const char* kComparator = "org.apache.hadoop.hbase.KeyValue$KVComparator";

constexpr const char* kAverageKeyLength = "hfile.AVG_KEY_LEN";
constexpr const char* kAverageValueLength = "hfile.AVG_VALUE_LEN";
constexpr const char* kBloomParameter = "BLOOM_FILTER_PARAM";
constexpr const char* kBloomType = "BLOOM_FILTER_TYPE";
constexpr const char* kCompactionEvent = "COMPACTION_EVENT_KEY";
constexpr const char* kCreated = "hfile.CREATE_TIME_TS";
constexpr const char* kDeleteColumnCount = "KASATKA_DELETE_COLUMN_COUNT";
constexpr const char* kDeleteFamilyCount = "DELETE_FAMILY_COUNT";
constexpr const char* kEarliestPut = "EARLIEST_PUT_TS";
constexpr const char* kEncoding = "DATA_BLOCK_ENCODING";
constexpr const char* kKeyValueVersion = "KEY_VALUE_VERSION";
constexpr const char* kLastBloomKey = "LAST_BLOOM_KEY";
constexpr const char* kLastKey = "hfile.LASTKEY";
constexpr const char* kMajorCompaction = "MAJOR_COMPACTION_KEY";
constexpr const char* kMaxCellSequenceId = "MAX_MEMSTORE_TS_KEY";
constexpr const char* kMaxSequenceId = "MAX_SEQ_ID_KEY";
constexpr const char* kMaxTagsLength = "hfile.MAX_TAGS_LEN";
constexpr const char* kRowCount = "KASATKA_ROW_COUNT";
constexpr const char* kTagsCompressed = "hfile.TAGS_COMPRESSED";
constexpr const char* kTimeRange = "TIMERANGE";

std::string JavaBool(bool value) { return {value ? '\xFF' : '\0'}; }

Config ToEntries(const FileInfo& info, std::string_view last_bloom_key) {
  pb::CompactionEventTracker replaced;
  for (const std::string& name : info.origin.replaces) replaced.add_compacted_store_file(name);
  Config entries = {
      {kAverageKeyLength, ToBigEndian(info.average_key_length)},
      {kAverageValueLength, ToBigEndian(info.average_value_length)},
      {kCompactionEvent, WithMagic(replaced)},
      {kCreated, ToBigEndian(info.origin.created_millis)},
      {kDeleteColumnCount, ToBigEndian(info.delete_column_count)},
      {kRowCount, ToBigEndian(info.row_count)},
      {kDeleteFamilyCount, ToBigEndian(info.delete_family_count)},
      {kEarliestPut, ToBigEndian(info.earliest_put_timestamp)},
      {kMajorCompaction, JavaBool(info.origin.major_compaction)},
      {kMaxSequenceId, ToBigEndian(info.origin.max_sequence_id)},
  };
  if (!info.last_key.empty()) {
    entries[kLastKey] = info.last_key;
    entries[kTimeRange] = ToBigEndian(info.min_timestamp) + ToBigEndian(info.max_timestamp);
  }
  if (info.encoding != BlockEncoding::kNone) entries[kEncoding] = NameIn(kBlockEncodingNames, info.encoding);
  if (info.bloom.kind != BloomKind::kNone) {
    entries[kBloomType] = NameIn(kBloomKindNames, info.bloom.kind);
    entries[kLastBloomKey] = last_bloom_key;
  }
  if (info.bloom.kind == BloomKind::kRowPrefix) entries[kBloomParameter] = ToBigEndian(info.bloom.prefix_length);
  if (info.layout.has_tags) {
    entries[kMaxTagsLength] = ToBigEndian(info.max_tags_length);
    entries[kTagsCompressed] = JavaBool(false);
  }
  if (info.layout.has_sequence_ids) {
    entries[kKeyValueVersion] = ToBigEndian(uint32_t{1});
    entries[kMaxCellSequenceId] = ToBigEndian(info.origin.max_sequence_id);
  }
  return entries;
}

template <std::integral T>
T NumberOr(std::string_view bytes, T fallback) {
  return bytes.size() == sizeof(T) ? LoadBigEndian<T>(bytes.data()) : fallback;
}

}  // namespace

void AppendFileInfo(const FileInfo& info, std::string_view last_bloom_key, Buffer& out) {
  pb::FileInfoProto proto;
  for (const auto& [key, value] : ToEntries(info, last_bloom_key)) {
    pb::BytesBytesPair* entry = proto.add_map_entry();
    entry->set_first(key);
    entry->set_second(value);
  }
  out.Append(DelimitedWithMagic(proto));
}

StatusOr<FileInfo> DecodeFileInfo(std::string_view body) {
  ByteReader in(body);
  pb::FileInfoProto proto;
  if (in.Bytes(kProtobufMagic.size()) != kProtobufMagic || !Parse(in.Delimited(), proto) || !in.ok()) {
    return Error(Code::kCorruption, "the file info is malformed");
  }
  Config entries;
  for (const pb::BytesBytesPair& entry : proto.map_entry()) entries[entry.first()] = entry.second();
  FileInfo info;
  AttributeReader names(entries);
  info.encoding = names.Choice(kEncoding, kBlockEncodingNames, BlockEncoding::kNone);
  info.bloom.kind = names.Choice(kBloomType, kBloomKindNames, BloomKind::kNone);
  if (!names.status().ok()) return Error(Code::kUnsupported, "{}", names.status().message());
  info.bloom.prefix_length = NumberOr<uint32_t>(entries[kBloomParameter], 0);
  if (info.bloom.kind == BloomKind::kRowPrefix && info.bloom.prefix_length == 0) info.bloom.kind = BloomKind::kNone;
  info.origin.max_sequence_id = NumberOr<uint64_t>(entries[kMaxSequenceId], 0);
  info.origin.created_millis = NumberOr<int64_t>(entries[kCreated], 0);
  info.origin.major_compaction = NumberOr<uint8_t>(entries[kMajorCompaction], 0) != 0;
  if (pb::CompactionEventTracker replaced; ParseWithMagic(entries[kCompactionEvent], replaced)) {
    info.origin.replaces.assign(replaced.compacted_store_file().begin(), replaced.compacted_store_file().end());
  }
  info.layout = {entries.contains(kMaxTagsLength), NumberOr<uint32_t>(entries[kKeyValueVersion], 0) == 1,
                 NumberOr<uint8_t>(entries[kTagsCompressed], 0) != 0};
  info.max_tags_length = NumberOr<uint32_t>(entries[kMaxTagsLength], 0);
  info.average_key_length = NumberOr<uint32_t>(entries[kAverageKeyLength], 0);
  info.average_value_length = NumberOr<uint32_t>(entries[kAverageValueLength], 0);
  info.delete_family_count = NumberOr<uint64_t>(entries[kDeleteFamilyCount], 0);
  info.delete_column_count = NumberOr<uint64_t>(entries[kDeleteColumnCount], 0);
  info.row_count = NumberOr<uint64_t>(entries[kRowCount], 0);
  const std::string_view time_range = entries[kTimeRange];
  const bool has_time_range = time_range.size() == 16;
  info.min_timestamp = has_time_range ? LoadBigEndian<int64_t>(time_range.data()) : INT64_MIN;
  info.max_timestamp = has_time_range ? LoadBigEndian<int64_t>(time_range.data() + 8) : INT64_MAX;
  info.earliest_put_timestamp = NumberOr<int64_t>(entries[kEarliestPut], INT64_MIN);
  info.last_key = entries[kLastKey];
  if (!info.last_key.empty() && !IsWellFormedKey(info.last_key)) {
    return Error(Code::kCorruption, "the last key is malformed");
  }
  return info;
}

void AppendTrailer(const Trailer& trailer, Buffer& out) {
  pb::FileTrailerProto proto;
  proto.set_file_info_offset(trailer.file_info_offset);
  proto.set_load_on_open_data_offset(trailer.load_on_open_offset);
  proto.set_uncompressed_data_index_size(trailer.index_bytes);
  proto.set_total_uncompressed_bytes(trailer.uncompressed_bytes);
  proto.set_data_index_count(trailer.root_entries);
  proto.set_meta_index_count(0);
  proto.set_entry_count(trailer.cell_count);
  proto.set_num_data_index_levels(trailer.index_levels);
  proto.set_first_data_block_offset(trailer.first_data_offset);
  proto.set_last_data_block_offset(trailer.last_data_offset);
  proto.set_comparator_class_name(kComparator);
  proto.set_compression_codec(static_cast<uint32_t>(trailer.codec));

  const size_t version_at = out.size() + kTrailerLength - 4;
  out.Append(kTrailerMagic);
  AppendDelimited(proto, out);
  out.Append(std::string(version_at - out.size(), '\0'));
  out.AppendBigEndian(kMinorVersion << 24 | kMajorVersion);
}

StatusOr<Trailer> DecodeTrailer(std::string_view bytes) {
  ByteReader in(bytes);
  pb::FileTrailerProto proto;
  if (bytes.size() != kTrailerLength || in.Bytes(kTrailerMagic.size()) != kTrailerMagic ||
      (LoadBigEndian<uint32_t>(bytes.end() - 4) & 0xFFFFFF) != kMajorVersion) {
    return Error(Code::kCorruption, "there is no HFile v3 trailer: the file is cut short, or of another kind");
  }
  if (!Parse(in.Delimited(), proto) || !in.ok() || proto.num_data_index_levels() < 1 ||
      proto.num_data_index_levels() > kMaxIndexLevels) {
    return Error(Code::kCorruption, "the trailer is malformed");
  }
  if (proto.has_encryption_key()) return Error(Code::kUnsupported, "encrypted files are not supported");
  const auto codec = static_cast<Codec>(std::min<uint32_t>(proto.compression_codec(), UINT8_MAX));
  if (!IsSupported(codec))
    return Error(Code::kUnsupported, "{} compression is not supported", NameIn(kCodecNames, codec));
  return Trailer{.file_info_offset = proto.file_info_offset(),
                 .load_on_open_offset = proto.load_on_open_data_offset(),
                 .index_bytes = proto.uncompressed_data_index_size(),
                 .uncompressed_bytes = proto.total_uncompressed_bytes(),
                 .root_entries = proto.data_index_count(),
                 .index_levels = proto.num_data_index_levels(),
                 .cell_count = proto.entry_count(),
                 .first_data_offset = static_cast<int64_t>(proto.first_data_block_offset()),
                 .last_data_offset = static_cast<int64_t>(proto.last_data_block_offset()),
                 .codec = codec};
}

}  // namespace kasatka
