#include "master/procedures.h"

#include "rpc/exceptions.h"

namespace kasatka {
namespace {

constexpr size_t kMaxRemembered = 10'000;

}  // namespace

StatusOr<uint64_t> Procedures::Run(Nonce nonce, const std::function<Status()>& change) {
  std::promise<StatusOr<uint64_t>> promise;
  std::shared_future<StatusOr<uint64_t>> outcome = promise.get_future();
  uint64_t id = 0;
  {
    const MutexLock lock(mu_);
    if (const auto earlier = outcomes_.find(nonce); earlier != outcomes_.end()) {
      outcome = earlier->second;
    } else {
      id = ++last_id_;
      if (nonce.second != 0) {
        outcomes_[nonce] = outcome;
        oldest_first_.push_back(nonce);
      }
    }
    for (; oldest_first_.size() > kMaxRemembered; oldest_first_.pop_front()) outcomes_.erase(oldest_first_.front());
  }
  if (id != 0) {
    Status status = change();
    // A retry would only be told the same, so the client should not spend minutes on them.
    if (!status.ok() && !ExceptionFor(status.code()).do_not_retry) {
      status = Status(Code::kInvalidArgument, std::string(status.message()));
    }
    promise.set_value(status.ok() ? StatusOr<uint64_t>(id) : status);
  }
  return outcome.get();
}

}  // namespace kasatka
