#include "master/master_service.h"

#include "base/regex.h"
#include "base/version.h"
#include "master/procedures.h"
#include "proto/master.pb.h"

namespace kasatka {
namespace {

void AddChanges(Master& master, Service& service) {
  const auto procedures = std::make_shared<Procedures>();
  const auto add = [&]<typename Request>(const std::string& name, const Request& /*shape*/,
                                         std::function<Status(const std::type_identity_t<Request>&)> change) {
    service.Add<Request, pb::CreateTableResponse>(name, [=](const Request& request, auto& response) -> Status {
      ASSIGN_OR_RETURN(const uint64_t id,
                       procedures->Run({request.nonce_group(), request.nonce()}, [&] { return change(request); }));
      response.set_proc_id(id);
      return {};
    });
  };

  add("CreateTable", pb::CreateTableRequest(), [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableSchema schema, FromProto(request.table_schema()));
    return master.CreateTable(schema, {request.split_keys().begin(), request.split_keys().end()});
  });
  for (const auto& [name, change] : {std::pair("EnableTable", &Master::EnableTable),
                                     {"DisableTable", &Master::DisableTable},
                                     {"DeleteTable", &Master::DeleteTable}}) {
    add(name, pb::DeleteTableRequest(), [&master, change](const auto& request) -> Status {
      ASSIGN_OR_RETURN(const TableName table, FromProto(request.table_name()));
      return (master.*change)(table);
    });
  }
  add("truncateTable", pb::TruncateTableRequest(), [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableName table, FromProto(request.tablename()));
    return master.TruncateTable(table, request.preservesplits());
  });
  add("FlushTable", pb::FlushTableRequest(), [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableName table, FromProto(request.table_name()));
    return master.FlushTable(table, {request.column_family().begin(), request.column_family().end()});
  });
  service.Add<pb::GetProcedureResultRequest, pb::GetProcedureResultResponse>(
      "getProcedureResult", [](const auto& request, auto& response) {
        response.set_state(request.proc_id() > 0 ? response.FINISHED : response.NOT_FOUND);
        return Status();
      });
}

template <typename Request>
StatusOr<std::vector<TableSchema>> ListTables(const Master& master, const Request& request) {
  std::optional<Regex> regex;
  if (request.has_regex()) {
    ASSIGN_OR_RETURN(regex, Regex::Compile(request.regex(), Regex::Scope::kWholeText));
  }
  std::vector<const TableSchema*> all;
  if (request.include_sys_tables()) all.push_back(&MetaSchema());
  const std::shared_ptr<const CatalogState> state = master.catalog().State();
  for (const auto& [name, table] : state->tables) all.push_back(&table->schema);

  std::vector<TableSchema> chosen;
  for (const TableSchema* schema : all) {
    const TableName& name = schema->name;
    if (!request.namespace_().empty() && name.name_space() != request.namespace_()) continue;
    if (regex) {
      ASSIGN_OR_RETURN(const bool as_printed, regex->Matches(name.name()));
      ASSIGN_OR_RETURN(const bool in_full, regex->Matches(fmt::format("{}:{}", name.name_space(), name.qualifier())));
      if (!as_printed && !in_full) continue;
    }
    chosen.push_back(*schema);
  }
  return chosen;
}

void AddTableQueries(const Master& master, Service& service) {
  service.Add<pb::GetTableDescriptorsRequest, pb::GetTableDescriptorsResponse>(
      "GetTableDescriptors", [&](const auto& request, auto& response) -> Status {
        for (const pb::TableName& proto : request.table_names()) {
          ASSIGN_OR_RETURN(const TableName name, FromProto(proto));
          if (name == TableName::Meta()) ToProto(MetaSchema(), response.add_table_schema());
          if (const auto table = master.FindTable(name); table.ok())
            ToProto((*table)->schema, response.add_table_schema());
        }
        if (!request.table_names().empty()) return {};
        ASSIGN_OR_RETURN(const std::vector<TableSchema> tables, ListTables(master, request));
        for (const TableSchema& schema : tables) ToProto(schema, response.add_table_schema());
        return {};
      });
  service.Add<pb::GetTableNamesRequest, pb::GetTableNamesResponse>(
      "GetTableNames", [&](const auto& request, auto& response) -> Status {
        ASSIGN_OR_RETURN(const std::vector<TableSchema> tables, ListTables(master, request));
        for (const TableSchema& schema : tables) ToProto(schema.name, response.add_table_names());
        return {};
      });
  service.Add<pb::GetTableStateRequest, pb::GetTableStateResponse>(
      "GetTableState", [&](const auto& request, auto& response) -> Status {
        ASSIGN_OR_RETURN(const TableName name, FromProto(request.table_name()));
        TableState state = TableState::kEnabled;
        if (name != TableName::Meta()) {
          ASSIGN_OR_RETURN(const auto table, master.FindTable(name));
          state = table->visible_state();
        }
        response.mutable_table_state()->set_state(static_cast<pb::TableState::State>(state));
        return {};
      });
  service.Add<pb::EmptyMsg, pb::ListNamespaceDescriptorsResponse>(
      "ListNamespaceDescriptors", [](const auto&, auto& response) {
        for (const std::string_view name : {kDefaultNamespace, kSystemNamespace}) {
          response.add_namespacedescriptor()->set_name(std::string(name));
        }
        return Status();
      });
}

void DescribeCluster(Master& master, pb::ClusterStatus& status) {
  status.mutable_hbase_version()->set_version(std::string(kHBaseVersion));
  status.mutable_cluster_id()->set_cluster_id(master.catalog().cluster_id());
  ToProto(master.name(), status.mutable_master());
  ToProto(master.server().name(), status.add_servers_name());
  pb::LiveServerInfo& live = *status.add_live_servers();
  ToProto(master.server().name(), live.mutable_server());
  pb::ServerLoad& load = *live.mutable_server_load();
  load.set_report_end_time(master.runtime().clock.WallMillis());
  for (const RegionLoad& region : master.server().Loads()) {
    ToProto(region, load.add_region_loads());
    load.set_total_number_of_requests(load.total_number_of_requests() + region.reads + region.writes);
  }
}

}  // namespace

Service MakeMasterService(Master& master) {
  Service service;
  AddChanges(master, service);
  AddTableQueries(master, service);
  service.Add<pb::EmptyMsg, pb::IsMasterRunningResponse>("IsMasterRunning", [](const auto&, auto& response) {
    response.set_is_master_running(true);
    return Status();
  });
  service.Add<pb::EmptyMsg, pb::GetClusterStatusResponse>("GetClusterStatus", [&](const auto&, auto& response) {
    DescribeCluster(master, *response.mutable_cluster_status());
    return Status();
  });
  return service;
}

Service MakeRegistryService(const Master& master) {
  Service service;
  service.Add<pb::EmptyMsg, pb::GetClusterIdResponse>("GetClusterId", [&](const auto&, auto& response) {
    response.set_cluster_id(master.catalog().cluster_id());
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
