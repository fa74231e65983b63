#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <map>

#include "base/mutex.h"
#include "base/status.h"

namespace kasatka {

// HBase answers a change with the id of a procedure, which the client polls. Here the id is given only when the change
// is done. Safe for any number of threads.
class Procedures {
 public:
  using Nonce = std::pair<uint64_t, uint64_t>;

  // Runs the change; unless this is a retry, which gets the first attempt's outcome. A nonce of zero is none.
  StatusOr<uint64_t> Run(Nonce nonce, const std::function<Status()>& change);

 private:
  Mutex mu_;
  uint64_t last_id_ GUARDED_BY(mu_) = 0;
  std::map<Nonce, std::shared_future<StatusOr<uint64_t>>> outcomes_ GUARDED_BY(mu_);
  std::deque<Nonce> oldest_first_ GUARDED_BY(mu_);
};

}  // namespace kasatka
