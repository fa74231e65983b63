#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <memory>

#include "base/mutex.h"
#include "region/scanner.h"
#include "regionserver/runtime.h"

namespace kasatka {

struct OpenScanner {
  OpenScanner(std::shared_ptr<RegionContents> of_region, const Clock& clock, Snapshot snapshot, Query query)
      : contents(std::move(of_region)), scanner(*contents, clock, std::move(snapshot), std::move(query)) {}

  const std::shared_ptr<RegionContents> contents;
  RegionScanner scanner;
  uint64_t id = 0;
  uint64_t next_call = 0;
  size_t max_weight = 0;
  bool wants_cursor = false;
};

// The scanners that wait for their clients. A call takes its scanner out, and gives it back or finishes it.
// Safe for any number of threads.
class ScannerLeases {
 public:
  ScannerLeases(const Runtime& runtime, Milliseconds timeout);

  uint64_t NewId() { return next_id_++; }

  // Null if the scanner has finished. `call` is its number in the client's sequence, if the client counts.
  StatusOr<std::unique_ptr<OpenScanner>> Take(uint64_t id, std::optional<uint64_t> call);
  void GiveBack(std::unique_ptr<OpenScanner> scanner);
  // It reached its end or was closed. For a while, a client that asks for more gets nothing rather than an error.
  void Finish(const OpenScanner& scanner);
  void Forget(uint64_t id);

 private:
  struct Lease {
    std::unique_ptr<OpenScanner> scanner;  // Null while a call has it.
    Instant expires;
  };

  struct Finished {
    uint64_t id = 0;
    uint64_t next_call = 0;
  };

  void ExpireLater() REQUIRES(mu_);
  void Expire();

  const Runtime runtime_;
  const Milliseconds timeout_;
  std::atomic<uint64_t> next_id_;

  Mutex mu_;
  absl::flat_hash_map<uint64_t, Lease> leases_ GUARDED_BY(mu_);
  std::array<Finished, 4096> finished_ GUARDED_BY(mu_);
  bool timer_set_ GUARDED_BY(mu_) = false;
};

}  // namespace kasatka
