#pragma once

#include <functional>
#include <memory>

#include "base/random.h"
#include "client/region_cache.h"
#include "client/registry.h"
#include "client/transport.h"
#include "kasatka/client_options.h"
#include "model/schema.h"

namespace kasatka::client {

// Routes calls to the master or to a region, and repeats them while the cluster changes. Safe for any number of
// threads.
class Cluster {
 public:
  using RegionAttempt = std::function<Status(const RegionLocation& location, Instant deadline)>;

  explicit Cluster(ClientOptions options);

  const ClientOptions& options() const { return options_; }
  Transport& transport() { return *transport_; }

  Status Probe();
  Status CallMaster(std::string_view method, const Message& request, Message& response);
  StatusOr<TableState> GetTableState(const TableName& table);

  // Runs `attempt` on the region that holds a position, looking it up afresh after each error worth a retry.
  Status CallRegion(const TableName& table, Position position, const RegionAttempt& attempt);
  void ForgetRegions(const TableName& table) { regions_.RemoveTable(table); }

  // Fails if it is cancelled.
  Status Pause(Milliseconds duration) const;

  // Together they name one change, however often it is sent.
  uint64_t nonce_group() const { return nonce_group_; }
  uint64_t NewNonce() { return random_.Next() | 1; }

 private:
  Status Retry(const std::function<Status(Instant deadline)>& attempt) const;
  Status TryMaster(std::string_view method, const Message& request, Message& response, Instant deadline);
  StatusOr<TableState> TryGetTableState(const TableName& table, Instant deadline);
  Status TryRegion(const TableName& table, Position position, const RegionAttempt& attempt, Instant deadline);
  StatusOr<LocationPtr> Locate(const TableName& table, Position position, Instant deadline);

  const ClientOptions options_;
  const std::unique_ptr<Transport> transport_;
  Registry registry_;
  RegionCache regions_;
  Random random_;
  const uint64_t nonce_group_;
};

}  // namespace kasatka::client
