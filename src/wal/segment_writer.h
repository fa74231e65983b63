#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "base/random.h"
#include "fs/file_system.h"
#include "wal/segment.h"

namespace kasatka {

// The files of one log: it writes frames to the newest, starts another when that is full or has failed, and reuses
// those that are no longer needed. One thread at a time writes; any may ask for numbers or retire segments.
class SegmentWriter {
 public:
  SegmentWriter(FileSystem& fs, Random& random, std::string directory, uint64_t segment_bytes)
      : fs_(fs), random_(random), directory_(std::move(directory)), segment_bytes_(segment_bytes) {}

  // Whether a Write without a sync would touch only the operating system's cache.
  bool WritesToCache() const { return HasRoom() && fs_.CachesAppends(); }

  // Whether records have been synced that no later frame vouches for. Damage to them would pass for a torn tail.
  bool HasUnvouchedRecords() const {
    return file_ != nullptr && std::min(records_end_, synced_length_) > vouched_length_;
  }

  // The next Write or Sync starts a new segment. Any thread may call it.
  void EndSegment() { ended_ = true; }

  // `frame` begins with room for its header. After a failure nothing more goes to that segment.
  Status Write(std::span<char> frame, bool sync);

  // Makes all that was written durable.
  Status Sync();

  // Finishes the newest segment if it can, which spares the next reader a recovery. A Write starts another.
  void LeaveSegment();

  // No later frame goes to an earlier segment.
  uint64_t newest() const { return newest_.load(std::memory_order_relaxed); }

  Status RetireBefore(uint64_t number);
  void RemoveSpares();

 private:
  std::string PathOf(uint64_t number) const { return JoinPath(directory_, SegmentName(number)); }
  bool HasRoom() const { return file_ != nullptr && length_ < segment_bytes_ && !ended_; }
  Status SyncOrLeave();
  Status StartSegment();
  Status MakeNextFile();
  StatusOr<std::string> ReadStrandedRecords() const;
  std::string TakeSpare();
  Status RetireOldest() REQUIRES(retire_mu_);

  FileSystem& fs_;
  Random& random_;
  const std::string directory_;
  const uint64_t segment_bytes_;

  std::unique_ptr<LogFile> file_;
  std::unique_ptr<LogFile> next_file_;  // Named, but not yet durably.
  SegmentHeader header_;
  uint64_t length_ = 0;  // Up to the end of the last frame whose Write succeeded.
  uint64_t synced_length_ = 0;
  uint64_t records_end_ = 0;
  uint64_t vouched_length_ = 0;
  std::atomic<uint64_t> newest_ = 0;
  std::atomic<bool> ended_ = false;

  Mutex retire_mu_;  // Taken before spares_mu_.
  uint64_t oldest_ GUARDED_BY(retire_mu_) = 1;
  std::optional<std::string> half_retired_ GUARDED_BY(retire_mu_);  // Renamed, but not yet durably.
  Mutex spares_mu_;
  std::vector<std::string> spares_ GUARDED_BY(spares_mu_);
};

}  // namespace kasatka
