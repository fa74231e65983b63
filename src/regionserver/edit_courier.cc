#include "regionserver/edit_courier.h"

#include <future>
#include <map>

#include "proto/common.pb.h"
#include "proto/replication.pb.h"

namespace kasatka {
namespace {

// Keeps to the first region that it learns of for each row. The cache may change meanwhile, and a row's edits would
// lose their order if they went two ways.
class Divider {
 public:
  Divider(client::Cluster& cluster, const TableName& table, Instant deadline, Blocking blocking)
      : cluster_(cluster), table_(table), deadline_(deadline), blocking_(blocking) {}

  Status Add(Cells edit) {
    const auto share_a_region = [&](const Cell& first, const Cell& next) {
      if (SameBytes(first.row, next.row)) return true;
      const StatusOr<RegionEdits*> share = ShareOf(first.row);
      return share.ok() && (*share)->location->region.Contains(next.row);
    };
    return ForEachRun(edit, share_a_region, [&](const Cell& first, Cells run) -> Status {
      ASSIGN_OR_RETURN(RegionEdits* const share, ShareOf(first.row));
      share->edits.push_back(run);
      return {};
    });
  }

  std::vector<RegionEdits> Finish() && {
    std::vector<RegionEdits> all;
    for (auto& [start_key, share] : shares_) all.push_back(std::move(share));
    return all;
  }

 private:
  StatusOr<RegionEdits*> ShareOf(std::string_view row) {
    const auto after = shares_.upper_bound(row);
    RegionEdits* before = after == shares_.begin() ? nullptr : &std::prev(after)->second;
    if (before != nullptr && before->location->region.Contains(row)) return before;

    ASSIGN_OR_RETURN(client::LocationPtr location, cluster_.Locate(table_, {row}, deadline_, blocking_));
    const RegionInfo& region = location->region;
    if ((before != nullptr && region.start_key() < before->location->region.end_key()) ||
        (after != shares_.end() && region.Contains(after->first))) {
      return Error(Code::kNotServingRegion, "the regions of table {} are changing", table_.name());
    }
    return &shares_.emplace_hint(after, region.start_key(), RegionEdits{location})->second;
  }

  client::Cluster& cluster_;
  const TableName& table_;
  const Instant deadline_;
  const Blocking blocking_;
  std::map<std::string_view, RegionEdits> shares_;  // By start key.
};

StatusOr<ReplicatedEdits> EditsOf(const pb::ReplicateWALEntryRequest& request, std::string_view block) {
  ReplicatedEdits edits;
  for (const pb::WALEntry& entry : request.entry()) {
    ASSIGN_OR_RETURN(edits.emplace_back(), TakeCells(block, entry.associated_cell_count()));
  }
  return edits;
}

}  // namespace

StatusOr<std::vector<RegionEdits>> DivideEdits(client::Cluster& cluster, const TableName& table,
                                               const ReplicatedEdits& edits, Instant deadline, Blocking blocking) {
  Divider divider(cluster, table, deadline, blocking);
  for (const Cells edit : edits) RETURN_IF_ERROR(divider.Add(edit));
  return std::move(divider).Finish();
}

StatusOr<std::pair<std::string, ReplicatedEdits>> DecodeForwardedEdits(const Call& call) {
  pb::ReplicateWALEntryRequest request;
  RETURN_IF_ERROR(call.Parse(request));
  if (request.entry().empty()) return Error(Code::kInvalidArgument, "the call has no edits");
  ASSIGN_OR_RETURN(ReplicatedEdits edits, EditsOf(request, call.cell_block));
  return std::pair(request.entry(0).key().encoded_region_name(), std::move(edits));
}

struct EditCourier::Parcel {
  TableName table;
  client::LocationPtr location;
  pb::ReplicateWALEntryRequest request;  // Its first entry names the region.
  Buffer cells;

  pb::EmptyMsg response;
  client::Call call{client::kAdminService, kApplyEditsMethod, request, response};
  std::future<Status> outcome;
};

EditCourier::EditCourier(client::Cluster& cluster) : cluster_(cluster) {}
EditCourier::EditCourier(EditCourier&&) noexcept = default;
EditCourier::~EditCourier() = default;

void EditCourier::Add(const TableName& table, client::LocationPtr location, const ReplicatedEdits& edits) {
  Parcel& parcel = *parcels_.emplace_back(std::make_unique<Parcel>());
  parcel.table = table;
  parcel.location = std::move(location);
  size_t bytes = 0;
  for (const Cells edit : edits) bytes += edit.bytes().size();
  parcel.cells.Reserve(bytes);
  for (const Cells edit : edits) {
    int32_t count = 0;
    for (auto cell = edit.begin(); cell != Cells::end(); ++cell) ++count;
    parcel.request.add_entry()->set_associated_cell_count(count);
    parcel.cells.Append(edit.bytes());
  }
}

Status EditCourier::Deliver(Milliseconds timeout) {
  return cluster_.Retry(timeout, [&](Instant deadline) -> Status {
    RETURN_IF_ERROR(Address(deadline));
    return Send(deadline);
  });
}

// Replaces each parcel that has no address with one for each of its regions.
Status EditCourier::Address(Instant deadline) {
  for (size_t i = parcels_.size(); i-- > 0;) {
    const Parcel& parcel = *parcels_[i];
    if (parcel.location != nullptr) continue;
    ASSIGN_OR_RETURN(const ReplicatedEdits edits, EditsOf(parcel.request, parcel.cells.view()));
    const auto shares = DivideEdits(cluster_, parcel.table, edits, deadline, Blocking::kAllowed);
    RETURN_IF_ERROR(cluster_.Diagnose(parcel.table, shares.status(), deadline));
    for (const RegionEdits& share : *shares) Add(parcel.table, share.location, share.edits);
    parcels_.erase(parcels_.begin() + static_cast<ptrdiff_t>(i));
  }
  return {};
}

// Sends all at once, and keeps those that fail. A failure that no retry would mend prevails over the others.
Status EditCourier::Send(Instant deadline) {
  for (const auto& parcel : parcels_) {
    parcel->request.mutable_entry(0)->mutable_key()->set_encoded_region_name(parcel->location->region.encoded_name());
    parcel->call.request_cells = parcel->cells.view();
    std::promise<Status> promise;
    parcel->outcome = promise.get_future();
    cluster_.transport().SendAsync(
        parcel->location->server, parcel->call, deadline,
        [promise = std::move(promise)](const Status& sent) mutable { promise.set_value(sent); });
  }
  Status failure;
  std::erase_if(parcels_, [&](const auto& parcel) {
    const Status sent = parcel->outcome.get();
    if (sent.ok()) return true;
    cluster_.NoteFailure(std::exchange(parcel->location, nullptr), sent);
    if (failure.ok()) failure = cluster_.Diagnose(parcel->table, sent, deadline);
    if (!client::IsRetriable(sent)) failure = sent;
    return false;
  });
  return failure;
}

}  // namespace kasatka
