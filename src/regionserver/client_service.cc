#include "regionserver/client_service.h"

#include "regionserver/bulk_load.h"
#include "regionserver/call_subjects.h"
#include "regionserver/endpoints.h"
#include "regionserver/multi_call.h"
#include "regionserver/row_operations.h"
#include "regionserver/scan_call.h"

namespace kasatka {
namespace {

Status HandleGet(const RegionFinder& regions, Call& call) {
  const ReusedRequest<pb::GetRequest> reused(call);
  pb::GetRequest& request = reused.get();
  thread_local pb::GetResponse response;
  thread_local Buffer block;
  RETURN_IF_ERROR(call.Parse(request));
  ASSIGN_OR_RETURN(const CellGuard guard, CellGuard::For(call));
  ASSIGN_OR_RETURN(const auto contents, regions.ForReading(request.region().value(), call.blocking));
  ASSIGN_OR_RETURN(Snapshot snapshot, contents->TakeSnapshot());
  response.Clear();
  Loans loans;
  Status status = RunGet(regions.server, *contents, std::move(snapshot), request.get(), guard, block, loans,
                         *response.mutable_result());
  if (status.ok()) status = call.reply.CheckRoomFor(BytesOfCells(call.encoding, block.size(), response.result()));
  const auto describe = [&](SlowCall& slow) { DescribeRow(contents->info().name(), request.get().row(), slow); };
  if (status.ok()) call.reply.Send(response, block, loans, describe);
  if (call.encoding == CellEncoding::kProtobuf) response = pb::GetResponse();
  block.ClearAndLimit(kMiB);
  return status;
}

const pb::MutateResponse& Processed(bool processed) {
  thread_local pb::MutateResponse response;
  response.set_processed(processed);
  return response;
}

Status HandleMutate(const RegionFinder& regions, Call& call) {
  const ReusedRequest<pb::MutateRequest> reused(call);
  pb::MutateRequest& request = reused.get();
  RETURN_IF_ERROR(call.Parse(request));
  ASSIGN_OR_RETURN(const CellGuard guard, CellGuard::For(call));
  ASSIGN_OR_RETURN(const auto hosted, regions.ForWriting(request.region().value()));
  DecodedWrite write(call);
  std::string_view cells = call.cell_block;
  RETURN_IF_ERROR(write.AddMutation(request.mutation(), request.nonce_group(), cells));
  if (request.has_condition()) RETURN_IF_ERROR(write.AddCondition(request.condition()));
  const pb::MutationProto::MutationType type = request.mutation().mutate_type();
  // How large its reply is shows only once it is too late to refuse it.
  if (type == pb::MutationProto::APPEND) RETURN_IF_ERROR(call.reply.CheckRoomFor(2 * kSmallMessageBytes));
  Buffer block;
  pb::Result result;
  ASSIGN_OR_RETURN(const bool met, RunWrite(regions.server, *hosted, write, guard, call.encoding, block, result));

  const std::string& region = hosted->region->info().name();
  const std::string& row = request.mutation().row();
  if (!met || type == pb::MutationProto::PUT || type == pb::MutationProto::DELETE) {
    regions.server.WhenWritten(
        [reply = std::move(call.reply), met, subject = RowSubject(region, row)](const Status& status) {
          status.ok() ? reply.Send(Processed(met), {}, subject) : reply.Fail(status);
        });
    return {};
  }
  pb::MutateResponse response;
  response.set_processed(true);
  *response.mutable_result() = std::move(result);
  ReplyWhenWritten(regions.server, call, std::optional(std::move(response)), std::move(block), RowSubject(region, row));
  return {};
}

Status HandleExecService(const RegionFinder& regions, Call& call) {
  pb::CoprocessorServiceRequest request;
  RETURN_IF_ERROR(call.Parse(request));
  ASSIGN_OR_RETURN(const CellGuard guard, CellGuard::For(call));
  pb::CoprocessorServiceResponse response;
  *response.mutable_region() = request.region();
  RETURN_IF_ERROR(RunEndpoint(regions, request.region().value(), request.call(), guard, *response.mutable_value()));
  const auto subject = [region = request.region().value(),
                        endpoint = request.call().service_name() + ":" + request.call().method_name()](SlowCall& slow) {
    DescribeEndpointCall(region, endpoint, slow);
  };
  ReplyWhenWritten(regions.server, call, std::optional(std::move(response)), {}, subject);
  return {};
}

}  // namespace

Service MakeClientService(const RegionFinder& regions) {
  const RegionServer& server = regions.server;
  const auto leases = std::make_shared<ScannerLeases>(server.runtime(), server.settings(), server.memory_bytes());
  const Need by_cell = Need::ByCell();
  Service service;
  service.Add("Get", by_cell, Lane::kRead, [=](Call& call) { return HandleGet(regions, call); }, CallKind::kGet);
  service.Add(
      "Scan", by_cell, Lane::kRead, [=](Call& call) { return HandleScan(regions, *leases, call); }, CallKind::kScan);
  service.Add(
      "Mutate", by_cell, Lane::kWrite, [=](Call& call) { return HandleMutate(regions, call); }, CallKind::kMutate);
  service.Add("Multi", by_cell, Lane::kWrite, [=](Call& call) { return HandleMulti(regions, call); }, CallKind::kMulti);
  service.Add("ExecService", by_cell, Lane::kWrite, [=](Call& call) { return HandleExecService(regions, call); });
  AddBulkLoadCalls(regions, service);
  return service;
}

}  // namespace kasatka
