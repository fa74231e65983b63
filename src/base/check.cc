#include "base/check.h"

#include <cstdlib>

#include "base/logging.h"

namespace kasatka {

void CheckFailed(const char* condition, const char* file, int line) {
  LogError("internal check failed at {}:{}: {}", file, line, condition);
  std::abort();
}

}  // namespace kasatka
