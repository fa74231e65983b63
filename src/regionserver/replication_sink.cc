#include "regionserver/replication_sink.h"

#include <algorithm>

#include "base/logging.h"
#include "client/local_transport.h"
#include "proto/common.pb.h"
#include "regionserver/edit_courier.h"
#include "rpc/server.h"
#include "security/authenticator.h"

namespace kasatka {
namespace {

// About 13 s, which outlasts a split or a move. After that the source tries again, perhaps at another server.
constexpr int64_t kRetries = 8;

}  // namespace

ReplicationSink::ReplicationSink(const Options& options) : options_(options) {}
ReplicationSink::~ReplicationSink() = default;

StatusOr<std::unique_ptr<ReplicationSink>> ReplicationSink::Open(const Options& options) {
  std::unique_ptr<ReplicationSink> sink(new ReplicationSink(options));
  const Authenticator& authenticator = options.rpc.authenticator;
  client::ClientOptions client{.credentials = authenticator.credentials(),
                               .cancelled = [stopping = sink->stopping_] { return stopping->load(); },
                               .clock = &options.server.runtime().clock};
  RETURN_IF_ERROR(client.Apply(options.config, options.server.settings()));
  client.max_retries = kRetries;
  client.rpc_timeout = client.operation_timeout;
  client.zookeeper_servers.clear();
  client.bootstrap_servers = {options.server.name()};
  sink->cluster_ = std::make_unique<client::Cluster>(std::move(client), [&](const client::ClientOptions& kept) {
    return client::NewLocalTransport(kept, {options.rpc, options.server.name()}, {authenticator.self()},
                                     client::NewRpcTransport(kept));
  });
  return sink;
}

void ReplicationSink::AddCalls(Service& service) {
  // A batch is too much work for an event loop.
  const auto on_worker = [this](Status (ReplicationSink::*take)(Call&)) {
    return
        [this, take](Call& call) { return call.blocking == Blocking::kAllowed ? (this->*take)(call) : WouldBlock(); };
  };
  // As in HBase, the source needs W on everything. To audit each batch would flood the log.
  service.Add("ReplicateWALEntry", Need::ToSee(Actions::kWrite), Lane::kWrite, on_worker(&ReplicationSink::TakeBatch),
              CallKind::kMulti);
  service.Add(std::string(kApplyEditsMethod), Need::Server(), Lane::kWrite, on_worker(&ReplicationSink::TakeForwarded),
              CallKind::kMulti);
}

Status ReplicationSink::TakeBatch(Call& call) {
  EditCourier courier(*cluster_);
  const Status applied = [&]() -> Status {
    ASSIGN_OR_RETURN(const auto tables, DecodeReplicatedEdits(call));
    for (const auto& [table, edits] : tables) RETURN_IF_ERROR(ApplyOrHandOver(table, edits, courier));
    return {};
  }();
  if (!applied.ok() || courier.empty()) {
    Answer(std::move(call.reply), applied);
    return {};
  }
  // Any sooner, and a batch for a server that slows its writers might never get through. A source waits longer each
  // time.
  const Milliseconds timeout = call.timeout.count() > 0 ? call.timeout : options_.server.settings().rpc_timeout;
  options_.couriers.Post([this, timeout, reply = std::move(call.reply), courier = std::move(courier)]() mutable {
    Answer(std::move(reply), courier.Deliver(timeout));
  });
  return {};
}

Status ReplicationSink::TakeForwarded(Call& call) {
  ASSIGN_OR_RETURN(const auto forwarded, DecodeForwardedEdits(call));
  RETURN_IF_ERROR(Apply(forwarded.first, forwarded.second));
  Answer(std::move(call.reply), {});
  return {};
}

Status ReplicationSink::ApplyOrHandOver(const TableName& table, const ReplicatedEdits& edits, EditCourier& courier) {
  if (table.is_system()) return Error(Code::kUnsupported, "the system table {} cannot be replicated", table.name());
  const auto shares = DivideEdits(*cluster_, table, edits, {}, Blocking::kForbidden);
  if (!shares.ok()) {
    courier.Add(table, nullptr, edits);
    return {};
  }
  for (const auto& [location, share] : *shares) {
    const Status applied = Apply(location->region.encoded_name(), share);
    if (applied.code() == Code::kNotServingRegion) {
      courier.Add(table, location, share);
    } else {
      RETURN_IF_ERROR(applied);
    }
  }
  return {};
}

Status ReplicationSink::Apply(std::string_view region, const ReplicatedEdits& edits) {
  ASSIGN_OR_RETURN(const auto hosted, options_.server.Find(region));
  WarnOfDroppedMarkers(hosted->region->table());
  return ApplyReplicatedEdits(options_.server, *hosted, edits);
}

void ReplicationSink::Answer(Reply reply, const Status& outcome) {
  if (outcome.ok()) {
    return options_.server.WhenWritten([reply = std::move(reply)](const Status& written) {
      written.ok() ? reply.Send(pb::EmptyMsg()) : reply.Fail(written);
    });
  }
  // The source sends the same batch until it is taken, and holds up all that follows.
  if (const MutexLock lock(mu_); std::exchange(last_refusal_, outcome.message()) != outcome.message()) {
    LogWarning("cannot take a replicated batch: {}", outcome.message());
  }
  reply.Fail(outcome);
}

void ReplicationSink::WarnOfDroppedMarkers(const TableOptions& table) {
  const auto keeps_markers = [](const FamilyOptions& family) {
    return family.settings.major_compaction_period.count() == 0;
  };
  if (std::ranges::all_of(table.families, keeps_markers)) return;
  if (const MutexLock lock(mu_); !warned_of_.insert(table.name).second) return;
  LogWarning(
      "table {} takes replicated edits; until they end, set its hbase.hregion.majorcompaction to 0, or a put "
      "that comes after its delete may be seen again",
      table.name.name());
}

}  // namespace kasatka
