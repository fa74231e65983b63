#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>

#include "base/clock.h"
#include "base/mutex.h"

namespace kasatka {

// A client's name for a write, the same on each retry. It is stored in the log. Zero is none.
inline uint64_t NonceOf(uint64_t group, uint64_t nonce) {
  return nonce == 0 ? 0 : (group * 0x9E3779B97F4A7C15) + nonce;
}

// The sequence ids of a server's recent increments and appends, so that a retry is not applied again. Each is kept for
// as long as a client retries, unless more than about `capacity` follow it. Safe for any number of threads.
class Nonces {
 public:
  Nonces(const Clock& clock, size_t capacity) : clock_(clock), shard_capacity_(capacity / kShards) {}

  std::optional<uint64_t> Find(uint64_t nonce);
  void Add(uint64_t nonce, uint64_t sequence_id);

 private:
  static constexpr size_t kShards = 32;  // So that growing one holds up writers only briefly.

  struct Shard {
    Mutex mu;  // Nothing is taken after it.
    absl::flat_hash_map<uint64_t, uint64_t> newer GUARDED_BY(mu);
    absl::flat_hash_map<uint64_t, uint64_t> older GUARDED_BY(mu);
    Instant newer_since GUARDED_BY(mu);
  };

  const Clock& clock_;
  const size_t shard_capacity_;
  std::array<Shard, kShards> shards_;
};

}  // namespace kasatka
