#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hfile/block_writer.h"
#include "hfile/bloom_writer.h"
#include "hfile/index_writer.h"
#include "hfile/metadata.h"
#include "model/table_options.h"

namespace kasatka {

// Writes one family's cells as an HFile v3 that HBase can read. For one thread.
class HFileWriter {
 public:
  HFileWriter(std::unique_ptr<WritableFile> file, const FamilyOptions& family, Codec codec, Tags tags);

  // In HBase's order.
  Status Add(const Cell& cell);

  // The file's bytes are durable on return.
  Status Finish(FileOrigin origin);

  uint64_t cell_count() const { return trailer_.cell_count; }

 private:
  void BeginDataBlock(const Cell& first);
  Status EndDataBlock();
  void Count(const Cell& cell);
  std::string_view LastKey();

  const size_t block_bytes_;
  BlockWriter blocks_;
  IndexWriter index_;
  std::optional<BloomWriter> bloom_;
  Buffer encoded_;
  FileInfo info_;
  Trailer trailer_;

  std::string block_key_;    // The open data block's key in the index. Empty between blocks.
  size_t last_cell_at_ = 0;  // In the block writer's buffer.
  uint64_t key_bytes_ = 0;
  uint64_t value_bytes_ = 0;
};

}  // namespace kasatka
