#include "wal/log.h"

#include "base/cork.h"
#include "base/courtesy.h"
#include "base/logging.h"
#include "base/settings.h"

namespace kasatka {
namespace {

constexpr Milliseconds kRetryDelay{200};
constexpr Milliseconds kQuietTime{100};
constexpr size_t kMaxKeptBufferBytes = 8 * kMiB;

}  // namespace

void Log::Group::Finish(const Status& status) {
  const Cork cork;
  for (Callback& done : callbacks) done(status);
  callbacks.clear();
  frame.ClearAndLimit(kMaxKeptBufferBytes);
  needs_sync = false;
}

Log::Log(FileSystem& fs, Executor& writer, Random& random, std::string directory, uint64_t segment_bytes,
         std::function<void()> on_new_segment)
    : writer_(writer),
      on_new_segment_(std::move(on_new_segment)),
      segments_(fs, random, std::move(directory), segment_bytes) {}

Status Log::Health() const {
  if (!failing_.load(std::memory_order_relaxed)) return {};
  const MutexLock lock(mu_);
  return failure_;
}

void Log::Append(std::string_view record, LogSync sync, Callback done) {
  const Cork cork;
  const MutexLock lock(mu_);
  if (state_ == State::kClosed) {
    return Cork::Defer([done = std::move(done), failure = failure_]() mutable { done(failure); });
  }
  if (open_.empty()) Cork::Defer([this] { Kick(); });
  if (!record.empty()) {
    if (open_.frame.empty()) open_.frame.Extend(kFrameHeaderLength);
    open_.frame.AppendBigEndian(static_cast<uint32_t>(record.size()));
    open_.frame.Append(record);
  }
  open_.needs_sync |= sync == LogSync::kToDisk;
  open_.callbacks.push_back(std::move(done));
  ++appended_;
}

// A write that goes only to the system's cache costs less than waking a thread, so the caller makes it.
void Log::Kick() {
  {
    const MutexLock lock(mu_);
    if (state_ != State::kIdle || open_.empty()) return;
    if (!open_.needs_sync && (open_.frame.empty() || segments_.WritesToCache())) {
      if (!WriteOneGroup() || open_.empty()) return;
    }
    state_ = State::kScheduled;
  }
  writer_.Post([this] { WriteWhileThereIsWork(); });
}

void Log::WriteWhileThereIsWork() {
  const MutexLock lock(mu_);
  if (state_ != State::kScheduled) return;
  state_ = State::kIdle;
  for (uint64_t before = finished_; !(writing_.empty() && open_.empty()) && WriteOneGroup(); before = finished_) {
    NoteRequests(finished_ - before);
  }
}

// Leaves the log idle; or, if the disk failed, keeps the group and schedules another try.
bool Log::WriteOneGroup() {
  state_ = State::kWriting;
  if (writing_.empty()) std::swap(writing_, open_);
  const size_t count = writing_.callbacks.size();
  Status status;
  {
    const MutexUnlock unlock(mu_);
    status = WriteToDisk(writing_);
    if (status.ok()) writing_.Finish(status);
  }

  if (status.ok() && !failure_.ok()) LogInfo("the log is writable again");
  if (!status.ok() && failure_.ok()) LogError("refusing writes until the log is writable: {}", status.message());
  failure_ = status.WithContext("the log is not writable");
  failing_.store(!status.ok(), std::memory_order_relaxed);
  if (status.ok()) {
    finished_ += count;
    state_ = State::kIdle;
    if (!vouching_ && segments_.HasUnvouchedRecords()) VouchOnceQuiet();
  } else {
    state_ = State::kScheduled;
    writer_.PostAfter(kRetryDelay, [this] { WriteWhileThereIsWork(); });
  }
  progress_.NotifyAll();
  return status.ok();
}

// An empty frame says how much is durable, as the next write would have.
void Log::VouchOnceQuiet() {
  vouching_ = true;
  writer_.PostAfter(kQuietTime, [this, appended = appended_] {
    const MutexLock lock(mu_);
    vouching_ = false;
    if (state_ != State::kIdle || !open_.empty() || !segments_.HasUnvouchedRecords()) return;
    if (appended_ != appended) return VouchOnceQuiet();
    open_.frame.Extend(kFrameHeaderLength);
    open_.callbacks.emplace_back([](const Status& /*status*/) {});
    ++appended_;
    while (!open_.empty() && WriteOneGroup()) {
    }
  });
}

Status Log::WriteToDisk(Group& group) {
  const uint64_t segment = segments_.newest();
  const std::span frame(group.frame.data(), group.frame.size());
  const auto write = [&] {
    if (!frame.empty()) return segments_.Write(frame, group.needs_sync);
    return group.needs_sync ? segments_.Sync() : Status();
  };
  Status status = write();
  if (!status.ok()) {
    if (!failing_.load(std::memory_order_relaxed)) LogWarning("moving to a new log file: {}", status.message());
    status = write();
  }
  if (segments_.newest() != segment) on_new_segment_();
  return status;
}

// The caller writes for itself when it can, so that this needs no other thread.
Status Log::Drain() {
  const MutexLock lock(mu_);
  if (state_ == State::kClosed) return failure_;
  open_.needs_sync = true;
  open_.callbacks.emplace_back([](const Status& /*status*/) {});
  const uint64_t ticket = ++appended_;
  while (finished_ < ticket) {
    if (state_ == State::kWriting) {
      progress_.Wait(mu_);
    } else if (state_ == State::kClosed || !WriteOneGroup()) {
      return failure_;
    }
  }
  if (state_ == State::kIdle && !open_.empty()) {
    state_ = State::kScheduled;
    writer_.Post([this] { WriteWhileThereIsWork(); });
  }
  return {};
}

void Log::Close() {
  Group unwritten;
  Group waiting;
  bool was_open = false;
  const Status closed = Error(Code::kUnavailable, "the server is stopping, and its log is closed");
  {
    const MutexLock lock(mu_);
    while (state_ == State::kWriting) progress_.Wait(mu_);
    was_open = std::exchange(state_, State::kClosed) != State::kClosed;
    failure_ = closed;
    failing_.store(true, std::memory_order_relaxed);
    std::swap(unwritten, writing_);
    std::swap(waiting, open_);
  }
  unwritten.Finish(closed);
  waiting.Finish(closed);
  if (was_open) segments_.LeaveSegment();
}

}  // namespace kasatka
