#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/status.h"
#include "hfile/data_block.h"
#include "model/file_format.h"

namespace kasatka {

// What an HFile says of itself: its file info block and its trailer.

// Where a file came from. The writer is told this.
struct FileOrigin {
  uint64_t max_sequence_id = 0;
  int64_t created_millis = 0;
  bool major_compaction = false;
  std::vector<std::string> replaces;  // So that HBase ignores inputs which a crash left beside their output.
};

struct FileInfo {
  FileOrigin origin;
  CellLayout layout;
  uint32_t max_tags_length = 0;
  uint32_t average_key_length = 0;
  uint32_t average_value_length = 0;
  uint64_t delete_family_count = 0;
  // Zero in the files of HBase, which does not count these.
  uint64_t row_count = 0;
  uint64_t delete_column_count = 0;
  int64_t min_timestamp = INT64_MAX;
  int64_t max_timestamp = INT64_MIN;
  int64_t earliest_put_timestamp = INT64_MAX;
  BlockEncoding encoding = BlockEncoding::kNone;
  BloomShape bloom{.kind = BloomKind::kNone};
  std::string last_key;  // Empty if there are no cells.
};

struct Trailer {
  uint64_t file_info_offset = 0;
  uint64_t load_on_open_offset = 0;  // Of the root index, from which on everything is read at once.
  uint64_t index_bytes = 0;
  uint64_t uncompressed_bytes = 0;
  uint32_t root_entries = 0;
  uint32_t index_levels = 1;
  uint64_t cell_count = 0;
  int64_t first_data_offset = -1;
  int64_t last_data_offset = -1;
  Codec codec = Codec::kNone;
};

inline constexpr size_t kTrailerLength = 4096;

void AppendFileInfo(const FileInfo& info, std::string_view last_bloom_key, Buffer& out);
StatusOr<FileInfo> DecodeFileInfo(std::string_view body);

void AppendTrailer(const Trailer& trailer, Buffer& out);
StatusOr<Trailer> DecodeTrailer(std::string_view bytes);

}  // namespace kasatka
