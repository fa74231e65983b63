#include "master/procedures.h"

#include "rpc/exceptions.h"

namespace kasatka {
namespace {

constexpr size_t kMaxRemembered = 10'000;
constexpr size_t kMaxRecorded = 256;  // Far more than can be under way when a master dies.

thread_local Procedures::Nonce running;

}  // namespace

void Procedures::NoteIn(CatalogState& state, std::optional<TableName> table) {
  if (running.second == 0) return;
  if (state.procedures.size() >= kMaxRecorded) state.procedures.erase(state.procedures.begin());
  state.procedures.push_back({running, std::move(table)});
}

Status Procedures::RunOrFinish(Nonce nonce, const Work& change, const Work& finish) {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  const auto recorded = std::ranges::find(state->procedures, nonce, &ProcedureRecord::nonce);
  if (recorded != state->procedures.end()) {
    if (finish) return finish();
    return recorded->table ? finish_table_(*recorded->table) : catalog_.AwaitDurable();
  }
  running = nonce;
  Status status = change();
  running = {};
  return status;
}

StatusOr<uint64_t> Procedures::Run(Nonce nonce, const Work& change, const Work& finish) {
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
    Status status = RunOrFinish(nonce, change, finish);
    if (status.code() == Code::kUnavailable) {
      const MutexLock lock(mu_);
      outcomes_.erase(nonce);  // What it lacked may be back by the retry.
    } else if (!status.ok() && !ExceptionFor(status.code()).do_not_retry) {
      // A retry would only be told the same, so the client should not spend minutes on them.
      status = Status(Code::kInvalidArgument, std::string(status.message()));
    }
    promise.set_value(status.ok() ? StatusOr<uint64_t>(id) : status);
  }
  return outcome.get();
}

}  // namespace kasatka
