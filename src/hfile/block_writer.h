#pragma once

#include <array>
#include <memory>

#include "base/buffer.h"
#include "hfile/block_format.h"

namespace kasatka {

// Lays blocks one after another in a file. Bodies are built in place, in the buffer that is written out.
class BlockWriter {
 public:
  BlockWriter(std::unique_ptr<WritableFile> file, BlockFormat format) : file_(std::move(file)), format_(format) {
    previous_offsets_.fill(-1);
  }

  // The caller appends a body to buffer() between these two.
  void Begin() {
    block_start_ = buffer_.size();
    buffer_.Extend(kBlockHeaderLength);
  }
  BlockHandle End(BlockType type) {
    const uint64_t offset = written_ + block_start_;
    plain_bytes_ += buffer_.size() - block_start_;
    SealBlock(type, format_, std::exchange(previous_offsets_.at(static_cast<size_t>(type)), offset), block_start_,
              buffer_);
    return {offset, static_cast<uint32_t>(buffer_.size() - block_start_)};
  }

  Buffer& buffer() { return buffer_; }
  std::string_view body() const { return buffer_.view().substr(block_start_ + kBlockHeaderLength); }
  void ReplaceBody(std::string_view body) {
    buffer_.Truncate(block_start_ + kBlockHeaderLength);
    buffer_.Append(body);
  }
  size_t body_length() const { return buffer_.size() - block_start_ - kBlockHeaderLength; }
  uint64_t plain_bytes() const { return plain_bytes_; }  // Of the blocks that have ended, before compression.

  // Between blocks.
  Status WriteIfFull() { return buffer_.size() < kWriteBytes ? Status() : Write(); }

  Status Finish() {
    RETURN_IF_ERROR(Write());
    return file_->Finish();
  }

 private:
  static constexpr size_t kWriteBytes = 256 * size_t{1024};

  Status Write() {
    RETURN_IF_ERROR(file_->Append(buffer_.view()));
    written_ += buffer_.size();
    buffer_.Clear();
    return {};
  }

  std::unique_ptr<WritableFile> file_;
  const BlockFormat format_;
  Buffer buffer_;
  uint64_t plain_bytes_ = 0;
  uint64_t written_ = 0;
  size_t block_start_ = 0;
  std::array<int64_t, static_cast<size_t>(BlockType::kCount)> previous_offsets_{};
};

}  // namespace kasatka
