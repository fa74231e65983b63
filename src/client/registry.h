#pragma once

#include <optional>
#include <vector>

#include "base/mutex.h"
#include "client/transport.h"

namespace kasatka::client {

// Learns from the bootstrap servers where the master and hbase:meta are. Each call is one attempt.
class Registry {
 public:
  Registry(Transport& transport, const ClientOptions& options) : transport_(transport), options_(options) {}

  // Succeeds if any bootstrap server answers.
  Status Probe(Instant deadline);
  StatusOr<ServerName> FindMeta(Instant deadline);

  // Remembered until ForgetMaster.
  StatusOr<ServerName> FindMaster(Instant deadline);
  void ForgetMaster();

 private:
  Status Ask(std::string_view method, Message& response, Instant deadline);

  Transport& transport_;
  const ClientOptions& options_;
  Mutex mutex_;
  std::optional<ServerName> master_ GUARDED_BY(mutex_);
};

}  // namespace kasatka::client
