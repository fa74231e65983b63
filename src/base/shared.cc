#include "base/shared.h"

#include <vector>

#include "base/mutex.h"

namespace kasatka {
namespace {

struct SpareCounters {
  Mutex mu;
  std::vector<SharedCounter*> counters GUARDED_BY(mu);
};

SpareCounters& Spares() {
  static auto* const spares = new SpareCounters;
  return *spares;
}

SharedCounter* TakeSpare() {
  SpareCounters& spares = Spares();
  const MutexLock lock(spares.mu);
  if (spares.counters.empty()) return new SharedCounter;
  SharedCounter* counter = spares.counters.back();
  spares.counters.pop_back();
  return counter;
}

}  // namespace

SharedCounter* SharedCounter::Make(const void* object, void (*destroy)(const void*)) {
  SharedCounter* counter = TakeSpare();
  counter->object_ = object;
  counter->destroy_ = destroy;
  counter->owners_.store(1, std::memory_order_release);
  return counter;
}

void SharedCounter::Recycle() {
  destroy_(object_);
  SpareCounters& spares = Spares();
  const MutexLock lock(spares.mu);
  spares.counters.push_back(this);
}

}  // namespace kasatka
