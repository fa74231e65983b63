#include "master/calls.h"
#include "proto/snapshot.pb.h"

namespace kasatka {

void AddSnapshotCalls(Master& master, Service& service) {
  Snapshots& snapshots = master.snapshots();
  service.Add<pb::SnapshotRequest, pb::SnapshotResponse>(
      "Snapshot", [&](const auto& request, auto& response) -> Status {
        ASSIGN_OR_RETURN(const SnapshotInfo info, FromProto(request.snapshot()));
        ASSIGN_OR_RETURN(const uint64_t id,
                         master.procedures().Run(
                             {request.nonce_group(), request.nonce()}, [&] { return snapshots.Take(info); },
                             [&] { return snapshots.FinishTaking(info); }));
        response.set_expected_timeout(kPollTimeoutMillis);
        if (request.has_nonce()) response.set_proc_id(static_cast<int64_t>(id));
        return {};
      });
  AddYesOrNo<pb::SnapshotRequest>(service, "IsSnapshotDone", [&](const auto& request) -> StatusOr<bool> {
    const Status status = ReadSnapshotInfo(master.runtime().fs, request.snapshot().name()).status();
    if (status.code() == Code::kSnapshotNotFound) return Error(Code::kSnapshotNotBegun, "{}", status.message());
    RETURN_IF_ERROR(status);
    return true;
  });
  AddProcedure<pb::SnapshotRequest>(master, service, "RestoreSnapshot", [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const SnapshotInfo asked, FromProto(request.snapshot()));
    return snapshots.Restore(asked.name, asked.table);
  });
  service.Add<pb::SnapshotRequest, pb::EmptyMsg>(
      "DeleteSnapshot", [&](const auto& request, auto&) { return snapshots.Delete(request.snapshot().name()); });
  service.Add<pb::EmptyMsg, pb::GetCompletedSnapshotsResponse>(
      "GetCompletedSnapshots", [&](const auto&, auto& response) -> Status {
        ASSIGN_OR_RETURN(const std::vector<SnapshotInfo> all, snapshots.List());
        for (const SnapshotInfo& info : all) ToProto(info, response.add_snapshots());
        return {};
      });
}

}  // namespace kasatka
