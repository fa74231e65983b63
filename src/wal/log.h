#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/executor.h"
#include "base/mutex.h"
#include "wal/segment_writer.h"

namespace kasatka {

// How far a record must have gone before it is done.
enum class LogSync : bool { kToSystem, kToDisk };

// The write-ahead log, with group commit and no timer: what is appended during one write makes up the next.
// Safe for any number of threads.
class Log {
 public:
  // `directory` must exist. `writer` must have stopped before the log is destroyed. `on_new_segment` must not wait.
  Log(FileSystem& fs, Executor& writer, Random& random, std::string directory, uint64_t segment_bytes,
      std::function<void()> on_new_segment);

  // Why the last write failed, until one succeeds. Meanwhile the log keeps trying, and writers should stay away.
  Status Health() const;

  // Calls `done` once this record and all before it are safe, in the order of appending; it fails only if the log is
  // closed first. An empty record just takes its turn. Without a Cork, `done` may be called before this returns.
  void Append(std::string_view record, LogSync sync, Callback done);

  // Waits until all that has been appended is on disk and done.
  Status Drain();

  // The same, and moves on to a new segment.
  Status Roll() {
    segments_.EndSegment();
    return Drain();
  }

  // Fails whatever the disk has not taken, and all later appends.
  void Close();

  // No record appended from now on goes to an earlier segment.
  uint64_t CurrentSegment() const { return segments_.newest(); }
  Status RetireSegmentsBefore(uint64_t number) { return segments_.RetireBefore(number); }
  // Gives up the files that are kept for reuse.
  void RemoveSpares() { segments_.RemoveSpares(); }

 private:
  struct Group {
    bool empty() const { return callbacks.empty(); }
    void Finish(const Status& status);

    Buffer frame;
    std::vector<Callback> callbacks;
    bool needs_sync = false;
  };

  enum class State : uint8_t { kIdle, kScheduled, kWriting, kClosed };

  void Kick();
  void WriteWhileThereIsWork();
  bool WriteOneGroup() REQUIRES(mu_);
  Status WriteToDisk(Group& group);
  void VouchOnceQuiet() REQUIRES(mu_);

  Executor& writer_;
  const std::function<void()> on_new_segment_;

  // These two belong to the thread that set kWriting.
  SegmentWriter segments_;
  Group writing_;

  mutable Mutex mu_;  // Taken after a region's. Never held across I/O or callbacks.
  CondVar progress_;
  Group open_ GUARDED_BY(mu_);
  State state_ GUARDED_BY(mu_) = State::kIdle;
  uint64_t appended_ GUARDED_BY(mu_) = 0;
  uint64_t finished_ GUARDED_BY(mu_) = 0;
  bool vouching_ GUARDED_BY(mu_) = false;
  Status failure_ GUARDED_BY(mu_);
  std::atomic<bool> failing_ = false;
};

}  // namespace kasatka
