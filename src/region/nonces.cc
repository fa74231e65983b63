#include "region/nonces.h"

namespace kasatka {
namespace {

constexpr std::chrono::minutes kKeptFor{30};  // Longer than the default hbase.client.operation.timeout.

}  // namespace

std::optional<uint64_t> Nonces::Find(uint64_t nonce) {
  Shard& shard = shards_[nonce % kShards];
  const MutexLock lock(shard.mu);
  if (const auto found = shard.newer.find(nonce); found != shard.newer.end()) return found->second;
  if (const auto found = shard.older.find(nonce); found != shard.older.end()) return found->second;
  return std::nullopt;
}

void Nonces::Add(uint64_t nonce, uint64_t sequence_id) {
  const Instant now = clock_.Now();
  Shard& shard = shards_[nonce % kShards];
  const MutexLock lock(shard.mu);
  if (shard.newer.size() >= shard_capacity_ || now - shard.newer_since >= kKeptFor) {
    shard.older = std::exchange(shard.newer, {});
    shard.newer_since = now;
  }
  shard.newer[nonce] = sequence_id;
}

}  // namespace kasatka
