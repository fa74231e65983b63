#include "master/master_service.h"

#include "master/calls.h"
#include "master/inspection.h"
#include "proto/admin.pb.h"
#include "proto/control.pb.h"

namespace kasatka {

Service MakeMasterService(Master& master, const ClusterFacts& facts) {
  Service service;
  AddTableChangeCalls(master, service);
  AddTableQueryCalls(master, service);
  AddNamespaceCalls(master, service);
  AddRegionCalls(master, service);
  AddSnapshotCalls(master, service);
  AddSwitchCalls(master, service);
  AddServerCalls(master, service);
  AddAccessCalls(master, service);
  AddClusterCalls(master, facts, service);
  service.Add<pb::EmptyMsg, pb::CheckResponse>("KasatkaCheck", Need::ToSee(Actions::kAdmin),
                                               [&](const auto&, auto& response) {
                                                 const Inspection inspection = Inspect(master);
                                                 response.set_tables(inspection.tables);
                                                 response.set_regions(inspection.regions);
                                                 response.set_files(inspection.files);
                                                 for (const std::string& problem : inspection.problems)
                                                   response.add_problems(problem);
                                                 return Status();
                                               });
  return service;
}

Service MakeMasterAdminService(Master& master, Service of_meta) {
  of_meta.Add<pb::GetRegionInfoRequest, pb::GetRegionInfoResponse>(
      "GetRegionInfo", Need::Nothing(), [&](const auto& request, auto& response) -> Status {
        const std::string& name = request.region().value();
        RegionInfo region = RegionInfo::Meta();
        if (EncodedNameOf(name) != region.encoded_name()) {
          ASSIGN_OR_RETURN(region, master.regions().Find(name));
        }
        ToProto(region, response.mutable_region_info());
        return {};
      });
  return of_meta;
}

Service MakeMasterControlService(Master& master) {
  using Request = pb::MasterControlRequest;
  using Response = pb::MasterControlResponse;
  Service service;
  service.Add<Request, Response>("AllowsSplits", Need::Server(), [&](const auto&, auto& response) -> Status {
    ASSIGN_OR_RETURN(const bool allowed, master.AllowsSplits());
    response.set_allowed(allowed);
    return {};
  });
  service.Add<Request, Response>("Split", Need::Server(), [&](const auto& request, auto&) -> Status {
    ASSIGN_OR_RETURN(const RegionInfo region, FromProto(request.region()));
    return master.Split(region, request.row());
  });
  service.Add<Request, Response>("Leave", Need::Server(), [&](const auto& request, auto&) {
    return master.balancer().Leave(FromProto(request.server()));
  });
  return service;
}

}  // namespace kasatka
