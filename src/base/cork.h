#pragma once

#include "base/executor.h"

namespace kasatka {

// Holds back this thread's system calls while it works through a run of requests, so that the run costs one write
// to each socket and one to the log. Corks nest; the outermost lets go.
class Cork {
 public:
  Cork();
  Cork(const Cork&) = delete;
  Cork& operator=(const Cork&) = delete;
  ~Cork();

  // Runs `flush` when this thread's cork goes, or at once if it has none.
  static void Defer(Task flush);
};

}  // namespace kasatka
