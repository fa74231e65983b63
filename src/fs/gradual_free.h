#pragma once

#include <cstdint>
#include <list>

#include "base/executor.h"
#include "base/mutex.h"
#include "fs/local_file.h"

namespace kasatka {

// Gives back the space of large removed files a piece at a time. Freeing gigabytes at once holds up every sync on that
// disk for a second or so, if it is mounted with `discard`. Safe for any number of threads.
class GradualFree {
 public:
  // `executor` must have stopped before this is destroyed, which frees the rest.
  explicit GradualFree(Executor& executor) : executor_(executor) {}

  // Takes a file that has just lost a name. It is left whole if it has another, and for as long as anyone has it open.
  void Add(Descriptor file);

 private:
  struct File {
    Descriptor descriptor;
    int64_t bytes = 0;
  };

  void FreeOnePiece();

  Executor& executor_;
  Mutex mu_;
  std::list<File> files_ GUARDED_BY(mu_);  // While there are any, one task is queued or running.
  int64_t bytes_ GUARDED_BY(mu_) = 0;
};

}  // namespace kasatka
