#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>

#include "fs/hdfs/data_nodes.h"

namespace kasatka::hdfs {

// Writes one block to each of its DataNodes directly, with no pipeline. A node that fails becomes a suspect and is left
// out, while the others go on and stay alike. For one thread at a time.
class BlockWriter {
 public:
  BlockWriter(const Options& options, const Clock& clock, DataNodes& nodes)
      : options_(options), clock_(clock), nodes_(nodes) {}

  // `min_replicas` is at least one.
  void Open(const wire::LocatedBlock& block, const std::string& client_name, size_t min_replicas);

  // Waits only if many packets are in flight. With no bytes it is a bare sync, or a heartbeat.
  void Send(std::string_view bytes, bool sync);
  // Until each node that is left has all that was sent.
  void AwaitAll() { AwaitAllBut(0); }
  // Syncs and closes the replicas, unless too few are left.
  Status End();

  // With the length that was sent.
  const wire::ExtendedBlock& block() const { return block_; }
  // Why a node was left out, if one was.
  const Status& loss() const { return loss_; }
  Status CheckEnoughAreLeft() const { return replicas_.size() >= min_replicas_ ? Status() : loss_; }

 private:
  struct Replica {
    Replica(wire::DatanodeInfo info, const Clock& clock) : node(std::move(info)), socket(clock) {}

    wire::DatanodeInfo node;
    Socket socket;
  };

  template <typename Step>
  void OnEachReplica(Step step);
  void SendPacket(std::string_view data, bool sync, bool last);
  void AppendChecksums(std::string_view resent, std::string_view data);
  void AwaitAllBut(int64_t packets);

  const Options& options_;
  const Clock& clock_;
  DataNodes& nodes_;

  wire::ExtendedBlock block_;
  std::list<Replica> replicas_;
  size_t min_replicas_ = 1;
  Status loss_;

  std::string partial_chunk_;  // Goes again with the next bytes, since a packet begins where a checksum does.
  uint64_t unsynced_bytes_ = 0;
  int64_t sent_ = 0;  // In packets.
  int64_t acknowledged_ = 0;

  // Kept so that a write allocates nothing.
  Buffer scratch_;
  wire::PipelineAck ack_;
};

}  // namespace kasatka::hdfs
