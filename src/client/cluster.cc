#include "client/cluster.h"

#include "client/messages.h"
#include "client/meta_lookup.h"
#include "net/socket.h"
#include "proto/master.pb.h"

namespace kasatka::client {
namespace {

constexpr Milliseconds kLongestPause{10'000};

}  // namespace

Cluster::Cluster(ClientOptions options)
    : options_(std::move(options)),
      transport_(NewRpcTransport(options_)),
      registry_(*transport_, options_),
      random_(Random::FreshSeed()),
      nonce_group_(NewNonce()) {}

Status Cluster::Probe() {
  const auto servers = static_cast<int64_t>(options_.bootstrap_servers.size());
  return registry_.Probe(options_.clock->Now() + options_.connect_timeout * servers);
}

Status Cluster::Pause(Milliseconds duration) const {
  for (; duration > Milliseconds(0); duration -= kCancelPollInterval) {
    if (options_.cancelled()) return Cancelled();
    options_.clock->Sleep(std::min(duration, kCancelPollInterval));
  }
  return {};
}

Status Cluster::Retry(const std::function<Status(Instant deadline)>& attempt) const {
  const Instant deadline = options_.clock->Now() + options_.operation_timeout;
  Milliseconds pause = options_.first_pause;
  for (int64_t retries = 0;; ++retries) {
    Status status = attempt(deadline);
    if (!IsRetriable(status)) return status;
    if (retries == options_.max_retries || options_.clock->Now() + pause >= deadline) {
      return Error(status.code(), "{} (gave up after attempt {})", status.message(), retries + 1);
    }
    RETURN_IF_ERROR(Pause(pause));
    pause = std::min(pause * 2, kLongestPause);
  }
}

Status Cluster::TryMaster(std::string_view method, const Message& request, Message& response, Instant deadline) {
  ASSIGN_OR_RETURN(const ServerName master, registry_.FindMaster(deadline));
  Call call{kMasterService, method, request, response};
  Status status = transport_->Send(master, call, deadline);
  if (IsRetriable(status)) registry_.ForgetMaster();
  return status;
}

Status Cluster::CallMaster(std::string_view method, const Message& request, Message& response) {
  return Retry([&](Instant deadline) { return TryMaster(method, request, response, deadline); });
}

StatusOr<TableState> Cluster::TryGetTableState(const TableName& table, Instant deadline) {
  pb::GetTableStateRequest request;
  ToProto(table, request.mutable_table_name());
  pb::GetTableStateResponse response;
  const Status status = TryMaster("GetTableState", request, response, deadline);
  RETURN_IF_ERROR(status.code() == Code::kTableNotFound ? NoSuchTable(table) : status);
  return static_cast<TableState>(response.table_state().state());
}

StatusOr<TableState> Cluster::GetTableState(const TableName& table) {
  TableState state{};
  RETURN_IF_ERROR(Retry([&](Instant deadline) -> Status {
    ASSIGN_OR_RETURN(state, TryGetTableState(table, deadline));
    return {};
  }));
  return state;
}

StatusOr<LocationPtr> Cluster::Locate(const TableName& table, Position position, Instant deadline) {
  LocationPtr location = regions_.Find(table, position);
  if (location != nullptr) return location;
  if (table == TableName::Meta()) {
    ASSIGN_OR_RETURN(ServerName server, registry_.FindMeta(deadline));
    location = std::make_shared<const RegionLocation>(RegionLocation{RegionInfo::Meta(), std::move(server)});
  } else {
    const auto look_up = [&](const RegionLocation& meta, Instant /*deadline*/) -> Status {
      ASSIGN_OR_RETURN(location, LookUpRegion(*transport_, meta.server, table, position, deadline));
      return {};
    };
    RETURN_IF_ERROR(TryRegion(TableName::Meta(), {}, look_up, deadline));
  }
  regions_.Add(location);
  return location;
}

Status Cluster::TryRegion(const TableName& table, Position position, const RegionAttempt& attempt, Instant deadline) {
  ASSIGN_OR_RETURN(const LocationPtr location, Locate(table, position, deadline));
  Status status = attempt(*location, deadline);
  const bool is_busy = status.code() == Code::kRegionTooBusy || status.code() == Code::kOverloaded;
  if (IsRetriable(status) && !is_busy) regions_.Remove(location);
  return status;
}

Status Cluster::CallRegion(const TableName& table, Position position, const RegionAttempt& attempt) {
  return Retry([&](Instant deadline) {
    Status status = TryRegion(table, position, attempt, deadline);
    if (status.code() != Code::kNotServingRegion && status.code() != Code::kUnavailable) return status;

    // The regions of a disabled table stay in hbase:meta, perhaps with a server that is long gone.
    const StatusOr<TableState> state = TryGetTableState(table, deadline);
    if (state.ok() && (*state == TableState::kDisabled || *state == TableState::kDisabling)) {
      return Error(Code::kTableNotEnabled, "table {} is disabled", table.name());
    }
    return status;
  });
}

}  // namespace kasatka::client
