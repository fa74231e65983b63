#pragma once

#include "base/clock.h"
#include "base/executor.h"
#include "base/random.h"
#include "fs/file_system.h"

namespace kasatka {

// What a server is given to run on. Its executors are stopped before the server is destroyed.
struct Runtime {
  FileSystem& fs;
  Clock& clock;
  Random& random;
  Executor& log_writer;
  Executor& flusher;
  Executor& compactor;
  Executor& splitter;
  Executor& chores;   // Timers, and other brief work.
  Executor& helpers;  // Work that mostly waits, for other servers or for the file system.
};

}  // namespace kasatka
