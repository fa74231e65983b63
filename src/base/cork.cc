#include "base/cork.h"

#include <vector>

namespace kasatka {
namespace {

thread_local int depth = 0;
thread_local std::vector<Task> deferred;

}  // namespace

Cork::Cork() { ++depth; }

Cork::~Cork() {
  if (depth == 1) {
    // The last in goes first, and the cork still holds: the log's replies join a socket's that were already waiting.
    while (!deferred.empty()) {
      Task flush = std::move(deferred.back());
      deferred.pop_back();
      flush();
    }
  }
  --depth;
}

void Cork::Defer(Task flush) {
  if (depth == 0) return flush();
  deferred.push_back(std::move(flush));
}

}  // namespace kasatka
