#pragma once

#include <memory>
#include <vector>

#include "client/cluster.h"
#include "regionserver/replicated_edits.h"

namespace kasatka {

// AdminService's method for edits that all belong in one region of the server that is called.
inline constexpr std::string_view kApplyEditsMethod = "KasatkaApplyEdits";

// The edits of a table that fall in one region, in their order.
struct RegionEdits {
  client::LocationPtr location;
  ReplicatedEdits edits;
};

// By where the regions were last seen. No row is in two of the results.
StatusOr<std::vector<RegionEdits>> DivideEdits(client::Cluster& cluster, const TableName& table,
                                               const ReplicatedEdits& edits, Instant deadline, Blocking blocking);

// The region and the edits of a call to kApplyEditsMethod.
StatusOr<std::pair<std::string, ReplicatedEdits>> DecodeForwardedEdits(const Call& call);

// Takes one batch's edits to the servers of their regions. For one thread at a time.
class EditCourier {
 public:
  explicit EditCourier(client::Cluster& cluster);
  EditCourier(EditCourier&&) noexcept;
  ~EditCourier();

  // Copies them. Their rows must be in no others that it has. `location` is null if it is not known.
  void Add(const TableName& table, client::LocationPtr location, const ReplicatedEdits& edits);
  bool empty() const { return parcels_.empty(); }

  // Waits until all are safe. It follows regions that move or split, and so may apply an edit twice.
  Status Deliver(Milliseconds timeout);

 private:
  struct Parcel;

  Status Address(Instant deadline);
  Status Send(Instant deadline);

  client::Cluster& cluster_;
  std::vector<std::unique_ptr<Parcel>> parcels_;
};

}  // namespace kasatka
