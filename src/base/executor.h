#pragma once

#include <functional>

#include "base/clock.h"
#include "base/status.h"

namespace kasatka {

using Task = std::move_only_function<void()>;
using Callback = std::move_only_function<void(const Status&)>;

// Runs tasks, never inside the call that posts them. Safe for any number of threads.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual void Post(Task task) = 0;
  virtual void PostAfter(Milliseconds delay, Task task) = 0;
};

}  // namespace kasatka
