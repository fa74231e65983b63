#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "fs/hdfs/options.h"
#include "fs/hdfs/wire.h"

namespace kasatka::hdfs {

// A reader that skips no more than this still counts as reading in order. It covers an HFile's inline blocks.
inline constexpr uint64_t kMaxSkipBytes = uint64_t{256} << 10;

struct BlockRead {
  const wire::LocatedBlock& block;
  uint64_t offset;  // In the block.
  std::span<char> into;
  uint64_t ahead_bytes;  // To ask for beyond those. They wait in the kernel for the next read.
};

// A connection to a DataNode that reads ranges of blocks, and checks them. Of no use after an error.
class BlockReader {
 public:
  BlockReader(const Options& options, const Clock& clock, const std::string& client_name)
      : options_(options), clock_(clock), client_name_(client_name), socket_(clock) {}

  Socket& socket() { return socket_; }

  // While bytes are on their way, it can serve only a read that continues.
  bool streaming() const { return streaming_; }
  bool Continues(const BlockRead& read) const;

  // A wrong checksum is kCorruption, and a replica that is not there kIoError.
  Status Read(BlockRead read);

 private:
  Status Request(const BlockRead& read);
  Status ReceivePacketHead();
  Status Receive(std::span<char> into);
  Status Verify(std::string_view bytes);
  Instant Deadline() const { return clock_.Now() + options_.read_timeout; }

  const Options& options_;
  const Clock& clock_;
  const std::string& client_name_;
  Socket socket_;

  bool streaming_ = false;
  uint64_t block_id_ = 0;
  uint64_t received_ = 0;  // The offset in the block of the next byte from the socket.
  uint64_t end_ = 0;       // Of what was asked for.
  Buffer held_;            // The bytes before received_, if a read wanted only some of them.

  wire::ChecksumType checksum_type_ = wire::CHECKSUM_NULL;
  uint64_t chunk_bytes_ = 0;
  uint64_t packet_left_ = 0;
  std::string_view checksums_;  // Of what is left of the packet. In scratch_.

  // Kept so that a read allocates nothing.
  Buffer scratch_;
  wire::OpReadBlock request_;
  wire::BlockOpResponse answer_;
};

}  // namespace kasatka::hdfs
