#include "regionserver/endpoints.h"

#include "proto/endpoint.pb.h"
#include "regionserver/aggregates.h"
#include "regionserver/client_codec.h"

namespace kasatka {
namespace {

constexpr std::string_view kHBasePackage = "hbase.pb.";

Status MutateRows(const RegionFinder& regions, std::string_view region, const pb::CoprocessorServiceCall& endpoint,
                  const Call& call, pb::NameBytesPair& out) {
  pb::MutateRowsRequest request;
  RETURN_IF_ERROR(call.Parse(endpoint.request(), request));
  ASSIGN_OR_RETURN(const auto hosted, regions.ForWriting(region));
  DecodedWrite decoded(call);
  std::string_view no_cells;
  for (const auto& mutation : request.mutation_request()) RETURN_IF_ERROR(decoded.AddMutation(mutation, 0, no_cells));
  for (const auto& condition : request.condition())
    RETURN_IF_ERROR(decoded.AddCondition(condition, DecodedWrite::Rows::kAny));
  AtomicWrite write = decoded.View();
  write.nonce = NonceOf(request.nonce_group(), request.nonce());

  WriteResult written;
  const Status status = regions.server.Write(*hosted, write, call.blocking, written);
  // If the first row is here, no other region would do better.
  if (status.code() == Code::kWrongRegion && !write.mutations.empty() &&
      hosted->region->info().Contains(write.mutations.front().row)) {
    return Error(Code::kInvalidArgument, "rows that change together must be in one region: {}", status.message());
  }
  RETURN_IF_ERROR(status);
  pb::MutateRowsResponse response;
  response.set_processed(written.conditions_met);
  out.set_name("org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos$MutateRowsResponse");
  out.set_value(response.SerializeAsString());
  return {};
}

Status RunAggregate(const RegionFinder& regions, std::string_view region, const pb::CoprocessorServiceCall& endpoint,
                    const Call& call, pb::NameBytesPair& out) {
  if (call.blocking == Blocking::kForbidden) return WouldBlock();
  pb::AggregateRequest request;
  RETURN_IF_ERROR(call.Parse(endpoint.request(), request));
  ASSIGN_OR_RETURN(const auto contents, regions.ForReading(region, call.blocking));
  ASSIGN_OR_RETURN(Query query, DecodeScan(request.scan()));
  const Clock& clock = regions.server.runtime().clock;
  const Instant deadline = call.timeout.count() > 0 ? clock.Now() + call.timeout : Instant::max();
  ASSIGN_OR_RETURN(const pb::AggregateResponse response,
                   Aggregate(endpoint.method_name(), request.interpreter_class_name(),
                             {.contents = *contents, .clock = clock, .query = std::move(query), .deadline = deadline}));
  out.set_name("org.apache.hadoop.hbase.protobuf.generated.AggregateProtos$AggregateResponse");
  out.set_value(response.SerializeAsString());
  return {};
}

}  // namespace

Status RunEndpoint(const RegionFinder& regions, std::string_view region, const pb::CoprocessorServiceCall& endpoint,
                   const Call& call, pb::NameBytesPair& response) {
  std::string_view service = endpoint.service_name();
  if (service.starts_with(kHBasePackage)) service.remove_prefix(kHBasePackage.size());
  if (service == "MultiRowMutationService" && endpoint.method_name() == "MutateRows") {
    return MutateRows(regions, region, endpoint, call, response);
  }
  if (service == "AggregateService") return RunAggregate(regions, region, endpoint, call, response);
  return Error(Code::kUnknownProtocol, "Kasatka does not support Java coprocessors ({}.{})", Printable(service),
               Printable(endpoint.method_name()));
}

}  // namespace kasatka
