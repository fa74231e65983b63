#include "regionserver/admin_service.h"

#include "proto/admin.pb.h"

namespace kasatka {
namespace {

template <typename Request>
std::vector<std::string> FamiliesOf(const Request& request) {
  return request.has_family() ? std::vector{request.family()} : std::vector<std::string>();
}

}  // namespace

Service MakeAdminService(RegionServer& server) {
  Service service;
  service.Add<pb::GetRegionInfoRequest, pb::GetRegionInfoResponse>(
      "GetRegionInfo", [&](const auto& request, auto& response) -> Status {
        ASSIGN_OR_RETURN(const auto hosted, server.Find(request.region().value()));
        const RegionLoad load = hosted->Load();
        ToProto(load.region, response.mutable_region_info());
        response.set_compaction_state(static_cast<pb::GetRegionInfoResponse::CompactionState>(load.compaction));
        return {};
      });
  service.Add<pb::EmptyMsg, pb::GetOnlineRegionResponse>("GetOnlineRegion", [&](const auto&, auto& response) {
    for (const RegionLoad& load : server.Loads()) ToProto(load.region, response.add_region_info());
    return Status();
  });
  service.Add<pb::GetRegionLoadRequest, pb::GetRegionLoadResponse>(
      "GetRegionLoad", [&](const auto& request, auto& response) -> Status {
        std::optional<TableName> table;
        if (request.has_table_name()) {
          ASSIGN_OR_RETURN(table, FromProto(request.table_name()));
        }
        for (const RegionLoad& load : server.Loads()) {
          if (!table || load.region.table() == *table) ToProto(load, response.add_region_loads());
        }
        return {};
      });
  service.Add<pb::FlushRegionRequest, pb::FlushRegionResponse>(
      "FlushRegion", [&](const auto& request, auto& response) -> Status {
        ASSIGN_OR_RETURN(const auto hosted, server.Find(request.region().value()));
        ASSIGN_OR_RETURN(const bool flushed, server.Flush(*hosted, FamiliesOf(request)));
        response.set_flushed(flushed);
        response.set_last_flush_time(server.runtime().clock.WallMillis());
        return {};
      });
  service.Add<pb::CompactRegionRequest, pb::EmptyMsg>("CompactRegion", [&](const auto& request, auto&) -> Status {
    ASSIGN_OR_RETURN(const auto hosted, server.Find(request.region().value()));
    return server.QueueCompaction(*hosted, FamiliesOf(request), static_cast<Compaction>(request.major()));
  });
  return service;
}

}  // namespace kasatka
