#include "fs/hdfs/block_writer.h"

#include "base/checksum.h"
#include "base/settings.h"

namespace kasatka::hdfs {
namespace {

constexpr size_t kMaxPacketBytes = 512 * kKiB;
constexpr int64_t kWindowPackets = 16;

// One large sync at the end would hold up the logs' small ones on that disk, and might pass for a stall.
constexpr uint64_t kMaxUnsyncedBytes = 16 * kMiB;

wire::OpWriteBlock RequestFor(const wire::LocatedBlock& block, const std::string& client_name, uint64_t block_bytes) {
  wire::OpWriteBlock request;
  FillHeader(block, client_name, *request.mutable_header());
  request.mutable_header()->mutable_base_header()->mutable_block()->set_num_bytes(block_bytes);  // Space to reserve.
  request.set_stage(wire::OpWriteBlock::PIPELINE_SETUP_CREATE);
  request.set_pipeline_size(1);
  request.set_min_bytes_rcvd(0);
  request.set_max_bytes_rcvd(0);
  request.set_latest_generation_stamp(block.b().generation_stamp());
  request.mutable_requested_checksum()->set_type(wire::CHECKSUM_CRC32C);
  request.mutable_requested_checksum()->set_bytes_per_checksum(kChunkBytes);
  return request;
}

}  // namespace

// They share one deadline, so nodes that stall together cost one wait.
template <typename Step>
void BlockWriter::OnEachReplica(Step step) {
  const Instant deadline = clock_.Now() + options_.write_timeout;
  for (auto replica = replicas_.begin(); replica != replicas_.end();) {
    if (const Status status = step(*replica, deadline); !status.ok()) [[unlikely]] {
      nodes_.Suspect(replica->node, status);
      loss_ = Error(Code::kUnavailable, "{}: {}", NameOf(replica->node), status.message());
      replica = replicas_.erase(replica);
    } else {
      ++replica;
    }
  }
}

void BlockWriter::Open(const wire::LocatedBlock& block, const std::string& client_name, size_t min_replicas) {
  block_ = block.b();
  block_.set_num_bytes(0);
  for (const wire::DatanodeInfo& node : block.locs()) replicas_.emplace_back(node, clock_);
  min_replicas_ = min_replicas;
  if (replicas_.empty()) loss_ = Error(Code::kUnavailable, "the NameNode named no DataNode for a block");

  wire::OpWriteBlock request = RequestFor(block, client_name, options_.block_bytes);
  int next = 0;
  OnEachReplica([&](Replica& replica, Instant deadline) {
    const int index = next++;
    if (index < block.storage_types_size()) request.set_storage_type(block.storage_types(index));
    scratch_.Clear();
    AppendOperation(Operation::kWriteBlock, request, scratch_);
    RETURN_IF_ERROR(nodes_.Connect(replica.node, replica.socket));
    return replica.socket.Write({scratch_.view()}, deadline);
  });
  wire::BlockOpResponse answer;
  OnEachReplica(
      [&](Replica& replica, Instant deadline) { return ReadAnswer(replica.socket, deadline, scratch_, answer); });
}

void BlockWriter::Send(std::string_view bytes, bool sync) {
  do {
    const std::string_view data = bytes.substr(0, kMaxPacketBytes - partial_chunk_.size());
    bytes.remove_prefix(data.size());
    SendPacket(data, (sync && bytes.empty()) || unsynced_bytes_ >= kMaxUnsyncedBytes, /*last=*/false);
    if (sent_ - acknowledged_ >= kWindowPackets) AwaitAllBut(kWindowPackets / 2);
  } while (!bytes.empty());
}

Status BlockWriter::End() {
  RETURN_IF_ERROR(CheckEnoughAreLeft());
  SendPacket({}, /*sync=*/true, /*last=*/true);
  AwaitAll();
  return CheckEnoughAreLeft();
}

void BlockWriter::SendPacket(std::string_view data, bool sync, bool last) {
  const std::string_view resent = data.empty() ? std::string_view() : partial_chunk_;
  const size_t length = resent.size() + data.size();
  wire::PacketHeader header;
  header.set_offset_in_block(static_cast<int64_t>(block_.num_bytes() - resent.size()));
  header.set_seqno(sent_++);
  header.set_last_packet_in_block(last);
  header.set_data_len(static_cast<int32_t>(length));
  if (sync) header.set_sync_block(true);

  const size_t header_bytes = header.ByteSizeLong();
  const size_t checksum_bytes = 4 * ((length + kChunkBytes - 1) / kChunkBytes);
  scratch_.Clear();
  scratch_.AppendBigEndian(static_cast<uint32_t>(4 + checksum_bytes + length));
  scratch_.AppendBigEndian(static_cast<uint16_t>(header_bytes));
  header.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(scratch_.Extend(header_bytes)));
  AppendChecksums(resent, data);
  OnEachReplica([&](Replica& replica, Instant deadline) {
    return replica.socket.Write({scratch_.view(), resent, data}, deadline);
  });

  block_.set_num_bytes(block_.num_bytes() + data.size());
  unsynced_bytes_ = sync ? 0 : unsynced_bytes_ + data.size();
  const size_t partial = block_.num_bytes() % kChunkBytes;
  if (partial <= data.size()) partial_chunk_.clear();
  partial_chunk_.append(data.substr(data.size() - std::min(partial, data.size())));
}

void BlockWriter::AppendChecksums(std::string_view resent, std::string_view data) {
  uint32_t so_far = resent.empty() ? 0 : Crc32c(resent);
  for (size_t room = kChunkBytes - resent.size(); !data.empty(); room = kChunkBytes) {
    const std::string_view piece = data.substr(0, room);
    scratch_.AppendBigEndian(Crc32c(piece, std::exchange(so_far, 0)));
    data.remove_prefix(piece.size());
  }
}

void BlockWriter::AwaitAllBut(int64_t packets) {
  const int64_t until = sent_ - packets;
  OnEachReplica([&](Replica& replica, Instant deadline) -> Status {
    for (int64_t packet = acknowledged_; packet < until; ++packet) {
      RETURN_IF_ERROR(ReadDelimited(replica.socket, deadline, scratch_, ack_));
      if (ack_.reply_size() == 1 && ack_.reply(0) != wire::SUCCESS) {
        return Error(Code::kIoError, "it answers {}", wire::Status_Name(ack_.reply(0)));
      }
      if (ack_.reply_size() != 1 || ack_.seqno() != packet) return NotDataTransfer();
    }
    return {};
  });
  acknowledged_ = until;
}

}  // namespace kasatka::hdfs
