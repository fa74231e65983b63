#include "kasatka/table.h"

#include "client/cluster.h"
#include "client/messages.h"
#include "proto/client.pb.h"

namespace kasatka::client {
namespace {

// `region` is the field of the call's request that names its region.
Status CallRow(Cluster& cluster, const TableName& table, std::string_view row, pb::RegionSpecifier* region,
               Call& call) {
  return cluster.CallRegion(table, {row}, [&](const RegionLocation& location, Instant deadline) {
    ToProto(location.region, region);
    return cluster.transport().Send(location.server, call, deadline);
  });
}

}  // namespace

StatusOr<Row> Table::Get(std::string_view row, const Query& query) const {
  RETURN_IF_ERROR(CheckRowKey(row));
  pb::GetRequest request;
  EncodeGet(row, query, request.mutable_get());
  pb::GetResponse response;
  Call call{kClientService, "Get", request, response};
  RETURN_IF_ERROR(CallRow(*cluster_, name_, row, request.mutable_region(), call));

  if (!response.result().cell().empty()) return Error(Code::kUnsupported, "the server does not send cell blocks");
  std::string_view block = call.response_cells;
  ASSIGN_OR_RETURN(const Cells cells, TakeCells(block, response.result().associated_cell_count()));
  return Row(std::string(cells.bytes()));
}

Status Table::Apply(const Write& write) const {
  ASSIGN_OR_RETURN(const Mutation mutation, write.ToMutation());
  pb::MutateRequest request;
  EncodeMutation(mutation, request.mutable_mutation());
  pb::MutateResponse response;
  Call call{kClientService, "Mutate", request, response, mutation.cells.bytes()};
  return CallRow(*cluster_, name_, mutation.row, request.mutable_region(), call);
}

}  // namespace kasatka::client
