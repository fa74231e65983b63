#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fs/files.h"
#include "fs/mem_file_system.h"
#include "support/assertions.h"
#include "support/manual_executor.h"
#include "wal/log.h"
#include "wal/replay.h"

namespace kasatka {

using Records = std::vector<std::string>;

inline StatusOr<Records> Replayed(FileSystem& fs) {
  Records records;
  RETURN_IF_ERROR(ReplayLog(fs, "wal", [&](std::string_view record) {
    records.emplace_back(record);
    return Status();
  }));
  return records;
}

// A log in the directory "wal" of a disk in memory.
struct LogFixture {
  static constexpr uint64_t kSegmentBytes = 4096;
  static constexpr Milliseconds kLongerThanARetry{1000};

  LogFixture() { EXPECT_OK(MakeDirectories(disk, "wal")); }

  void Append(const std::string& record, LogSync sync = LogSync::kToDisk) {
    log.Append(record, sync, [this, record](const Status& status) { (status.ok() ? done : failed).push_back(record); });
  }

  // Each in a frame of its own.
  void Commit(const Records& records) {
    for (const std::string& record : records) {
      Append(record);
      writer.RunAll();
    }
  }

  MemFileSystem disk;
  ManualExecutor writer;
  Random random{1};
  int new_segments = 0;
  Log log{disk, writer, random, "wal", kSegmentBytes, [this] { ++new_segments; }};
  Records done;
  Records failed;
};

}  // namespace kasatka
