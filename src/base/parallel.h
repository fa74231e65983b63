#pragma once

#include <cstddef>
#include <functional>

#include "base/executor.h"

namespace kasatka {

// Calls `task` with each number below `count`, at most `width` at once, and returns when all have ended. The caller
// takes part, so this ends even if the executor has no thread free.
void RunInParallel(Executor& executor, size_t count, size_t width, const std::function<void(size_t)>& task);

}  // namespace kasatka
