#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "fs/file_system.h"
#include "tools/transfer/progress.h"

namespace kasatka::migration {

// Calls `task` with each number below `count`, as many at once as suits disks and HDFS. Stops at a failure.
Status ForEachAtOnce(size_t count, const std::function<Status(size_t)>& task);

// Long work on files. It says on standard error how far it has got: on a terminal in one line, and elsewhere in a new
// one now and then. Safe for any number of threads.
class Stage {
 public:
  Stage(std::string verb, size_t files, uint64_t bytes);

  // The same file, whose bytes count as they are read. The rest count when it is closed.
  std::unique_ptr<ReadableFile> Watch(std::unique_ptr<ReadableFile> file);

 private:
  class WatchedFile;

  void Advance(uint64_t bytes);

  const std::string verb_;
  const uint64_t total_;
  const bool on_terminal_;
  transfer::Progress progress_;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<int64_t> lines_ = 0;
};

}  // namespace kasatka::migration
