#pragma once

#include <atomic>
#include <cstdint>

#include "base/executor.h"
#include "rpc/service.h"

namespace kasatka {

// The calls of one lane that have left their event loop. Safe for any number of threads.
class CallQueue {
 public:
  CallQueue(Executor& workers, const Clock& clock, int64_t max_bytes)
      : workers_(workers), clock_(clock), max_bytes_(max_bytes) {}

  bool IsFull() const { return bytes_.load(std::memory_order_relaxed) > max_bytes_; }
  // Asked before a call begins, since it cannot be refused once part of it is done.
  Status CheckRoomFor(size_t request_bytes) const;

  // Copies the request. If the client has given up by the time that a worker is free, the call is not begun.
  void Post(const Method& method, Call call);

 private:
  Executor& workers_;
  const Clock& clock_;
  const int64_t max_bytes_;
  std::atomic<int64_t> calls_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

// What a call is reckoned to take, until it is answered.
inline uint32_t LoadOfCall(size_t request_bytes) { return static_cast<uint32_t>(request_bytes) + (4 << 10); }

}  // namespace kasatka
