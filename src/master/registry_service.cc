#include "master/master_service.h"
#include "proto/cluster.pb.h"

namespace kasatka {

Service MakeRegistryService(Master& master) {
  Service service;
  service.Add<pb::EmptyMsg, pb::GetClusterIdResponse>("GetClusterId", [&](const auto&, auto& response) {
    response.set_cluster_id(master.catalog().State()->cluster_id);
    return Status();
  });
  service.Add<pb::EmptyMsg, pb::GetActiveMasterResponse>("GetActiveMaster", [&](const auto&, auto& response) {
    ToProto(master.name(), response.mutable_server_name());
    return Status();
  });
  service.Add<pb::EmptyMsg, pb::GetMastersResponse>("GetMasters", [&](const auto&, auto& response) {
    pb::GetMastersResponseEntry& entry = *response.add_master_servers();
    ToProto(master.name(), entry.mutable_server_name());
    entry.set_is_active(true);
    return Status();
  });
  service.Add<pb::EmptyMsg, pb::GetMetaRegionLocationsResponse>(
      "GetMetaRegionLocations", [&](const auto&, auto& response) {
        pb::RegionLocation& location = *response.add_meta_locations();
        ToProto(RegionInfo::Meta(), location.mutable_region_info());
        ToProto(master.name(), location.mutable_server_name());
        location.set_seq_num(static_cast<int64_t>(master.name().start_code));
        return Status();
      });
  service.Add<pb::EmptyMsg, pb::GetBootstrapNodesResponse>("GetBootstrapNodes", [&](const auto&, auto& response) {
    ToProto(master.name(), response.add_server_name());
    return Status();
  });
  return service;
}

}  // namespace kasatka
