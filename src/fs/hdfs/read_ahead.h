#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/mutex.h"
#include "base/settings.h"
#include "fs/hdfs/block_reader.h"

namespace kasatka::hdfs {

// Notices the few readers that go through one file in order, such as compactions and long scans. A request costs a
// DataNode far more than its bytes do, but bytes that are asked for and not read cost the connection. Safe for any
// number of threads.
class ReadAhead {
 public:
  // How much to ask for beyond this read.
  uint64_t NoteRead(uint64_t offset, uint64_t length) {
    const MutexLock lock(mu_);
    const auto continues = [&](const Run& run) { return offset >= run.end && offset - run.end <= kMaxSkipBytes; };
    const auto run = std::find_if(runs_.begin(), runs_.end() - 1, continues);
    const uint64_t so_far = continues(*run) ? run->bytes : 0;
    *run = {offset + length, so_far + length};
    std::rotate(runs_.begin(), run, run + 1);
    return so_far < kMinRunBytes ? 0 : std::min(2 * so_far, kMaxAheadBytes);
  }

 private:
  static constexpr uint64_t kMinRunBytes = 256 * kKiB;
  static constexpr uint64_t kMaxAheadBytes = 16 * kMiB;

  struct Run {
    uint64_t end = 0;
    uint64_t bytes = 0;
  };

  Mutex mu_;
  std::array<Run, 8> runs_ GUARDED_BY(mu_);  // The latest first.
};

}  // namespace kasatka::hdfs
