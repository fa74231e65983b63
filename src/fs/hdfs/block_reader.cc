#include "fs/hdfs/block_reader.h"

#include <algorithm>
#include <array>

#include "base/checksum.h"
#include "base/settings.h"

namespace kasatka::hdfs {
namespace {

constexpr uint64_t kMaxPacketBytes = 16 * kMiB;
constexpr size_t kMaxExpectedBytes = 96 * kKiB;

uint64_t ChunksIn(uint64_t bytes, uint64_t chunk_bytes) { return (bytes + chunk_bytes - 1) / chunk_bytes; }

}  // namespace

bool BlockReader::Continues(const BlockRead& read) const {
  return streaming_ && block_id_ == read.block.b().block_id() && read.offset >= received_ - held_.size() &&
         read.offset <= received_ + kMaxSkipBytes;
}

// Whole chunks go from the socket straight to their place. Only the ends, and what is skipped, pass through held_.
Status BlockReader::Read(BlockRead read) {
  if (!streaming_) RETURN_IF_ERROR(Request(read));
  while (!read.into.empty()) {
    size_t count = 0;
    if (read.offset < received_) {
      count = held_.view().copy(read.into.data(), read.into.size(), held_.size() - (received_ - read.offset));
    } else if (!streaming_) {
      RETURN_IF_ERROR(Request(read));
    } else if (packet_left_ == 0) {
      RETURN_IF_ERROR(ReceivePacketHead());
      if (packet_left_ == 0) return Error(Code::kIoError, "its replica ends early, at offset {}", received_);
    } else if (read.offset == received_ && read.into.size() >= std::min(chunk_bytes_, packet_left_)) {
      count = read.into.size() >= packet_left_ ? packet_left_ : read.into.size() / chunk_bytes_ * chunk_bytes_;
      held_.Clear();
      RETURN_IF_ERROR(Receive(read.into.first(count)));
    } else {
      const size_t length = std::min(packet_left_, ChunksIn(read.offset - received_ + 1, chunk_bytes_) * chunk_bytes_);
      held_.Clear();
      RETURN_IF_ERROR(Receive({held_.Extend(length), length}));
    }
    read.offset += count;
    read.into = read.into.subspan(count);
  }
  return {};
}

Status BlockReader::Request(const BlockRead& read) {
  block_id_ = read.block.b().block_id();
  end_ = std::min(read.offset + read.into.size() + read.ahead_bytes, read.block.b().num_bytes());
  FillHeader(read.block, client_name_, *request_.mutable_header());
  request_.set_offset(read.offset);
  request_.set_len(end_ - read.offset);
  scratch_.Clear();
  AppendOperation(Operation::kReadBlock, request_, scratch_);
  // The DataNode takes another request only after this, but ignores what it says. Sent now, it costs no system call.
  wire::ClientReadStatus receipt;
  receipt.set_status(wire::SUCCESS);
  AppendDelimited(receipt, scratch_);

  const Instant deadline = Deadline();
  // The answer comes in four writes or more, and to be woken for each would cost more than all the rest.
  socket_.Expect(std::min<size_t>(read.into.size(), kMaxExpectedBytes));
  RETURN_IF_ERROR(socket_.Write({scratch_.view()}, deadline));
  RETURN_IF_ERROR(ReadAnswer(socket_, deadline, scratch_, answer_));
  const wire::ReadOpChecksumInfo& info = answer_.read_op_checksum_info();
  checksum_type_ = info.checksum().type();
  chunk_bytes_ = info.checksum().bytes_per_checksum();
  received_ = info.chunk_offset();
  if (!info.checksum().has_type() || chunk_bytes_ == 0 || received_ > read.offset) return NotDataTransfer();
  held_.Clear();
  streaming_ = true;
  return {};
}

Status BlockReader::ReceivePacketHead() {
  const Instant deadline = Deadline();
  std::array<char, 6> lengths;
  RETURN_IF_ERROR(socket_.Read(lengths, deadline));
  const uint64_t payload_bytes = LoadBigEndian<uint32_t>(lengths.data());  // Which counts itself, but not the header.
  const size_t header_bytes = LoadBigEndian<uint16_t>(lengths.data() + 4);
  scratch_.Clear();
  RETURN_IF_ERROR(socket_.Read({scratch_.Extend(header_bytes), header_bytes}, deadline));
  wire::PacketHeader header;
  if (!Parse(scratch_.view(), header)) return NotDataTransfer();

  packet_left_ = static_cast<uint32_t>(header.data_len());
  const size_t checksum_bytes = checksum_type_ == wire::CHECKSUM_NULL ? 0 : 4 * ChunksIn(packet_left_, chunk_bytes_);
  if (payload_bytes > kMaxPacketBytes || payload_bytes != 4 + checksum_bytes + packet_left_ ||
      (packet_left_ > 0 && std::cmp_not_equal(header.offset_in_block(), received_))) {
    return NotDataTransfer();
  }
  scratch_.Clear();
  RETURN_IF_ERROR(socket_.Read({scratch_.Extend(checksum_bytes), checksum_bytes}, deadline));
  checksums_ = scratch_.view();
  return {};
}

Status BlockReader::Receive(std::span<char> into) {
  RETURN_IF_ERROR(socket_.Read(into, Deadline()));
  RETURN_IF_ERROR(Verify({into.data(), into.size()}));
  received_ += into.size();
  packet_left_ -= into.size();
  if (packet_left_ > 0 || received_ < end_) return {};
  streaming_ = false;
  RETURN_IF_ERROR(ReceivePacketHead());  // An empty packet ends the answer.
  return packet_left_ == 0 ? Status() : NotDataTransfer();
}

Status BlockReader::Verify(std::string_view bytes) {
  if (checksum_type_ == wire::CHECKSUM_NULL) return {};
  for (size_t at = 0; at < bytes.size(); at += chunk_bytes_, checksums_.remove_prefix(4)) {
    const std::string_view chunk = bytes.substr(at, chunk_bytes_);
    const uint32_t checksum = checksum_type_ == wire::CHECKSUM_CRC32C ? Crc32c(chunk) : Crc32(chunk);
    if (checksum != LoadBigEndian<uint32_t>(checksums_.data())) {
      return Error(Code::kCorruption, "its replica has a wrong checksum at offset {}", received_ + at);
    }
  }
  return {};
}

}  // namespace kasatka::hdfs
