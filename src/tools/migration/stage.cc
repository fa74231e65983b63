#include "tools/migration/stage.h"

#include <unistd.h>

#include "base/machine.h"
#include "base/parallel.h"
#include "base/plural.h"
#include "base/text.h"
#include "base/thread_pool.h"

namespace kasatka::migration {
namespace {

constexpr double kSecondsBetweenLines = 10;

}  // namespace

Status ForEachAtOnce(size_t count, const std::function<Status(size_t)>& task) {
  const size_t width = std::clamp<size_t>(AvailableCores(), 4, 16);
  ThreadPool threads("copy", width);
  std::atomic<bool> has_failed = false;
  Status failure;
  RunInParallel(threads, count, width, [&](size_t i) {
    if (has_failed) return;
    if (Status status = task(i); !status.ok() && !has_failed.exchange(true)) failure = std::move(status);
  });
  return failure;
}

class Stage::WatchedFile final : public ReadableFile {
 public:
  WatchedFile(Stage& stage, std::unique_ptr<ReadableFile> file)
      : stage_(stage), file_(std::move(file)), uncounted_(file_->size()) {}
  ~WatchedFile() override { stage_.Advance(uncounted_); }

  const std::string& name() const override { return file_->name(); }
  uint64_t size() const override { return file_->size(); }

  Status Read(uint64_t offset, std::span<char> into, Blocking blocking) const override {
    const uint64_t bytes = std::min<uint64_t>(into.size(), uncounted_);
    uncounted_ -= bytes;
    stage_.Advance(bytes);
    return file_->Read(offset, into, blocking);
  }

 private:
  Stage& stage_;
  const std::unique_ptr<ReadableFile> file_;
  mutable uint64_t uncounted_;
};

Stage::Stage(std::string verb, size_t files, uint64_t bytes)
    : verb_(std::move(verb)),
      total_(bytes),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      progress_({}, [] { return false; }, true) {
  fmt::print(stderr, "{} {}, {}\n", verb_, CountOf(files, "file"), FormatByteSize(bytes));
  progress_.Begin(verb_, transfer::Progress::Unit::kBytes, bytes);
}

std::unique_ptr<ReadableFile> Stage::Watch(std::unique_ptr<ReadableFile> file) {
  return std::make_unique<WatchedFile>(*this, std::move(file));
}

void Stage::Advance(uint64_t bytes) {
  if (on_terminal_) {
    std::ignore = progress_.Advance(bytes);
    return;
  }
  const uint64_t done = done_ += bytes;
  const auto due = static_cast<int64_t>(progress_.ElapsedSeconds() / kSecondsBetweenLines);
  if (due > lines_ && lines_.exchange(due) < due) {
    fmt::print(stderr, "{}: {} of {}\n", verb_, FormatByteSize(done), FormatByteSize(total_));
  }
}

}  // namespace kasatka::migration
