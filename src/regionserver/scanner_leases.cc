#include "regionserver/scanner_leases.h"

#include <vector>

namespace kasatka {
namespace {

Status OutOfOrder(uint64_t expected, uint64_t got) {
  return Error(Code::kOutOfOrderScanner, "Expected nextCallSeq: {} But the nextCallSeq got from client: {}", expected,
               got);
}

}  // namespace

// Ids start at random, so that those of an earlier run mean nothing here.
ScannerLeases::ScannerLeases(const Runtime& runtime, Milliseconds timeout)
    : runtime_(runtime), timeout_(timeout), next_id_((runtime.random.Next() >> 2) + 1) {}

StatusOr<std::unique_ptr<OpenScanner>> ScannerLeases::Take(uint64_t id, std::optional<uint64_t> call) {
  const MutexLock lock(mu_);
  if (const auto found = leases_.find(id); found != leases_.end()) {
    std::unique_ptr<OpenScanner>& scanner = found->second.scanner;
    if (!scanner) return Error(Code::kOutOfOrderScanner, "scanner {} is still serving an earlier call", id);
    if (call && *call != scanner->next_call) return OutOfOrder(scanner->next_call, *call);
    return std::move(scanner);
  }
  if (const Finished& finished = finished_[id % finished_.size()]; finished.id == id && id != 0) {
    // A retry of the last call must not be told that there was nothing.
    if (call && *call < finished.next_call) return OutOfOrder(finished.next_call, *call);
    return nullptr;
  }
  return Error(Code::kUnknownScanner,
               "Unknown scanner '{}': the server has restarted, or it was not called for "
               "hbase.client.scanner.timeout.period, {} ms",
               id, timeout_.count());
}

void ScannerLeases::GiveBack(std::unique_ptr<OpenScanner> scanner) {
  scanner->scanner.PinHistory();
  const Instant expires = runtime_.clock.Now() + timeout_;
  const MutexLock lock(mu_);
  Lease& lease = leases_[scanner->id];
  lease = {std::move(scanner), expires};
  ExpireLater();
}

void ScannerLeases::Finish(const OpenScanner& scanner) {
  const MutexLock lock(mu_);
  leases_.erase(scanner.id);
  finished_[scanner.id % finished_.size()] = {scanner.id, scanner.next_call};
}

void ScannerLeases::Forget(uint64_t id) {
  const MutexLock lock(mu_);
  leases_.erase(id);
}

void ScannerLeases::ExpireLater() {
  if (!std::exchange(timer_set_, true)) runtime_.chores.PostAfter(timeout_ / 8, [this] { Expire(); });
}

void ScannerLeases::Expire() {
  std::vector<std::unique_ptr<OpenScanner>> expired;  // Freed outside the lock.
  const Instant now = runtime_.clock.Now();
  const MutexLock lock(mu_);
  for (auto at = leases_.begin(); at != leases_.end();) {
    const auto lease = at++;
    if (!lease->second.scanner || lease->second.expires > now) continue;
    expired.push_back(std::move(lease->second.scanner));
    leases_.erase(lease);
  }
  timer_set_ = false;
  if (!leases_.empty()) ExpireLater();
}

}  // namespace kasatka
