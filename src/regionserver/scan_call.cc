#include "regionserver/scan_call.h"

#include "regionserver/call_subjects.h"
#include "regionserver/cell_guard.h"
#include "regionserver/client_codec.h"
#include "rpc/server.h"

namespace kasatka {
namespace {

constexpr size_t kMaxKeptBufferBytes = 4 * kMiB;

thread_local Buffer spare_cells;

void EncodeResults(const ScanBatch& batch, CellEncoding encoding, pb::ScanResponse& response) {
  if (encoding != CellEncoding::kProtobuf) {
    for (const auto& [cell_count, partial] : batch.results) {
      response.add_cells_per_result(cell_count);
      response.add_partial_flag_per_result(partial);
    }
    return;
  }
  auto cell = Cells(batch.cells.view()).begin();
  for (const auto& [cell_count, partial] : batch.results) {
    pb::Result& result = *response.add_results();
    for (uint32_t i = 0; i < cell_count; ++i, ++cell) EncodeCell(*cell, *result.add_cell());
    result.set_partial(partial);
  }
}

void AddMetric(const char* name, size_t value, pb::ScanResponse& response) {
  pb::NameInt64Pair& metric = *response.mutable_scan_metrics()->add_metrics();
  metric.set_name(name);
  metric.set_value(static_cast<int64_t>(value));
}

// One batch of one scanner.
class ScanCall final : public Continuation {
 public:
  ScanCall(RegionServer& server, ScannerLeases& leases, std::unique_ptr<OpenScanner> open,
           const pb::ScanRequest& request, const Call& call)
      : maintenance_(&server.maintenance()),
        leases_(&leases),
        open_(std::move(open)),
        lease_timeout_(server.settings().scanner_timeout),
        opens_(!request.has_scanner_id()),
        closes_(request.close_scanner()),
        tracks_metrics_(request.track_scan_metrics()),
        limits_{.max_results = request.has_number_of_rows() ? request.number_of_rows() : (closes_ ? 0 : 1),
                .max_rows = request.limit_of_rows() > 0 ? request.limit_of_rows() : SIZE_MAX,
                .max_weight = open_->max_weight,
                .partial_rows = request.client_handles_partials(),
                .tags = call.tags()},
        batch_{.cells = std::move(spare_cells)} {
    if (request.client_handles_heartbeats() && limits_.partial_rows) {
      const Milliseconds timeout = call.timeout.count() > 0 ? call.timeout : server.settings().rpc_timeout;
      limits_.deadline = server.runtime().clock.Now() + std::min(timeout, lease_timeout_) / 2;
    }
  }

  size_t reply_bytes() const override { return batch_.cells.size() + loans_.held_bytes(); }

  Status Run(Call& call) override {
    if (!call.reply.CheckRoomFor(limits_.max_weight).ok()) limits_.max_weight = kSmallMessageBytes / 2;
    limits_.loans = call.Lending(loans_);
    // With no rows asked for, opening still checks the query.
    Status status = limits_.max_results > 0 || opens_ ? open_->scanner.Fill(limits_, call.blocking, batch_) : Status();
    if (status.code() == Code::kWouldBlock) return status;
    if (status.ok()) status = call.reply.CheckRoomFor(batch_.cells.size());  // Else the client opens it again.
    if (!status.ok()) {
      leases_->Forget(open_->id);
      return status;
    }

    if (!batch_.results.empty()) maintenance_->AfterRequest(*open_->contents, open_->scanner.row());
    open_->watch.AfterReply(call.reply.outlet(), batch_, open_->scanner.row());
    thread_local pb::ScanResponse response;
    response.Clear();
    Describe(response);
    EncodeResults(batch_, call.encoding, response);
    // Before the scanner is given back.
    call.reply.EndTiming(batch_.cells.size(), [&](SlowCall& slow) {
      DescribeScan(open_->contents->info().name(), open_->scanner.query(), batch_, slow);
    });
    if (closes_ || !response.more_results() || !response.more_results_in_region()) {
      leases_->Finish(*open_);
    } else {
      status = leases_->GiveBack(std::move(open_));
    }
    if (call.encoding == CellEncoding::kProtobuf) batch_.cells.Clear();
    if (status.ok()) call.reply.Send(response, batch_.cells, loans_, DescribeNothing);
    if (call.encoding == CellEncoding::kProtobuf) response = pb::ScanResponse();
    batch_.cells.ClearAndLimit(kMaxKeptBufferBytes);
    if (call.blocking == Blocking::kForbidden) spare_cells = std::move(batch_.cells);  // Workers are too many.
    return status;
  }

 private:
  void Describe(pb::ScanResponse& response) const {
    using End = ScanBatch::End;
    const RegionScanner& scanner = open_->scanner;
    response.set_scanner_id(open_->id);
    if (opens_) {
      response.set_mvcc_read_point(scanner.read_point());
      response.set_ttl(lease_timeout_.count());
    }
    // Old clients open a scanner without asking for rows, and then expect it to be there.
    response.set_more_results_in_region(batch_.end != End::kRegionExhausted || limits_.max_results == 0);
    response.set_more_results(batch_.end != End::kEnoughRows && !(scanner.IsFilterDone() && batch_.results.empty()));
    if (batch_.end == End::kOutOfTime) {
      response.set_heartbeat_message(true);
      if (open_->wants_cursor) response.mutable_cursor()->set_row(std::string(scanner.row()));
    }
    if (tracks_metrics_) {
      AddMetric("ROWS_SCANNED", batch_.scanned_rows, response);
      AddMetric("ROWS_FILTERED", batch_.filtered_rows, response);
    }
  }

  Maintenance* maintenance_;
  ScannerLeases* leases_;
  std::unique_ptr<OpenScanner> open_;
  Milliseconds lease_timeout_;
  bool opens_;
  bool closes_;
  bool tracks_metrics_;
  ScanLimits limits_;
  ScanBatch batch_;
  Loans loans_;
};

// Without authentication or authorization, a name means nothing.
std::string_view OwnerOf(const Call& call) {
  return call.server->access.is_watching() ? std::string_view(call.caller().name) : "";
}

StatusOr<std::unique_ptr<OpenScanner>> Open(const RegionFinder& regions, ScannerLeases& leases,
                                            const pb::ScanRequest& request, const CellGuard& guard) {
  const Call& call = guard.call();
  if (!request.has_scan()) return Error(Code::kInvalidArgument, "Missing required input: scannerId or scan");
  ASSIGN_OR_RETURN(std::shared_ptr<RegionContents> contents,
                   regions.ForReading(request.region().value(), call.blocking));
  ASSIGN_OR_RETURN(Query query, DecodeScan(request.scan()));
  RETURN_IF_ERROR(guard.Narrow(contents->table(), query));
  ASSIGN_OR_RETURN(Snapshot snapshot, contents->TakeSnapshot());
  ScanWatch watch(regions.server.workloads(), *contents, request.scan(), query);
  auto open = std::make_unique<OpenScanner>(std::move(contents), regions.server.runtime().clock, std::move(snapshot),
                                            std::move(query), std::move(watch));
  open->id = leases.NewId();
  open->owner = OwnerOf(call);
  open->request_bytes = call.request.size();
  open->max_weight = regions.server.max_reply_bytes();
  if (request.scan().max_result_size() > 0)
    open->max_weight = std::min(open->max_weight, request.scan().max_result_size());
  open->wants_cursor = request.scan().need_cursor_result();
  return open;
}

// A revoke ends a scan at its next call.
StatusOr<std::unique_ptr<OpenScanner>> Resume(ScannerLeases& leases, const pb::ScanRequest& request,
                                              std::optional<uint64_t> number, const CellGuard& guard) {
  const Call& call = guard.call();
  StatusOr<std::unique_ptr<OpenScanner>> open = leases.Take(request.scanner_id(), OwnerOf(call), number);
  if (open.status().code() == Code::kAccessDenied) {
    return call.server->access.Deny(call.intent(), "another's scanner", std::string(open.status().message()));
  }
  const bool only_closes = request.close_scanner() && request.number_of_rows() == 0;
  if (!open.ok() || !*open || only_closes) return open;
  const Status allowed = guard.CheckRead((*open)->contents->table(), (*open)->scanner.query());
  if (allowed.ok()) return open;
  leases.Forget(request.scanner_id());
  return allowed;
}

}  // namespace

Status HandleScan(const RegionFinder& regions, ScannerLeases& leases, Call& call) {
  const ReusedRequest<pb::ScanRequest> reused(call);
  pb::ScanRequest& request = reused.get();
  RETURN_IF_ERROR(call.Parse(request));
  ASSIGN_OR_RETURN(const CellGuard guard, CellGuard::For(call));
  std::optional<uint64_t> number;
  if (request.has_next_call_seq()) number = request.next_call_seq();
  auto open = request.has_scanner_id() ? Resume(leases, request, number, guard) : Open(regions, leases, request, guard);
  const bool closes_unknown = open.status().code() == Code::kUnknownScanner && request.close_scanner();
  if (!closes_unknown) RETURN_IF_ERROR(open.status());
  if (number && open.ok() && *open) ++(*open)->next_call;

  if (closes_unknown || !*open || request.renew()) {
    pb::ScanResponse response;
    response.set_scanner_id(request.scanner_id());
    if (open.ok() && *open) RETURN_IF_ERROR(leases.GiveBack(*std::move(open)));
    call.reply.Send(response);
    return {};
  }
  ScanCall scan(regions.server, leases, *std::move(open), request, call);
  Status status = scan.Run(call);
  if (status.code() == Code::kWouldBlock) call.rest = std::make_unique<ScanCall>(std::move(scan));
  return status;
}

}  // namespace kasatka
