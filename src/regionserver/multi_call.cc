#include "regionserver/multi_call.h"

#include <vector>

#include "base/byte_reader.h"
#include "regionserver/call_subjects.h"
#include "regionserver/client_codec.h"
#include "regionserver/endpoints.h"
#include "regionserver/row_operations.h"

namespace kasatka {
namespace {

// It keeps its place, so that an action that would block moves only the rest of the batch to a worker.
class MultiCall final : public Continuation {
 public:
  explicit MultiCall(const RegionFinder& regions) : regions_(regions), server_(regions.server) {}

  Status Parse(const Call& call) { return call.Parse(request_); }

  size_t reply_bytes() const override { return get_reply_bytes_ + mutation_reply_bytes_ + loans_.held_bytes(); }

  Status Run(Call& call) override {
    ASSIGN_OR_RETURN(const CellGuard guard, CellGuard::For(call));
    for (; region_ < request_.regionaction_size(); ++region_, action_ = 0) {
      if (response_.regionactionresult_size() == region_) response_.add_regionactionresult();
      const pb::RegionAction& actions = request_.regionaction(region_);
      pb::RegionActionResult& results = *response_.mutable_regionactionresult(region_);
      const Status status = RunRegion(guard, actions, results);
      if (status.code() == Code::kWouldBlock) return status;
      if (!status.ok()) EncodeException(status, *results.mutable_exception());
      while (action_ < actions.action_size()) Pass(call, actions.action(action_));
    }
    if (wrote_) {
      loans_.Repay(block_);
      ReplyWhenWritten(server_, call, std::shared_ptr<const pb::MultiResponse>(response_arena_, &response_),
                       std::move(block_), BatchSubject(request_));
    } else {
      call.reply.Send(response_, block_, loans_, [&](SlowCall& slow) { BatchSubject{request_}(slow); });
    }
    return {};
  }

 private:
  using Arena = google::protobuf::Arena;

  // An error is that of all the region's actions, none of which has been done.
  Status RunRegion(const CellGuard& guard, const pb::RegionAction& actions, pb::RegionActionResult& results) {
    const Call& call = guard.call();
    if (action_ == 0) {
      ASSIGN_OR_RETURN(contents_, regions_.ForReading(actions.region().value(), call.blocking));
      writable_ = regions_.ForWriting(actions.region().value());
    }
    if (actions.atomic() || actions.has_condition() || request_.has_condition())
      return RunAtomically(guard, actions, results);

    while (action_ < actions.action_size()) {
      const pb::Action& action = actions.action(action_);
      pb::ResultOrException& outcome = *results.add_resultorexception();
      const Status status = action.has_service_call()
                                ? CallEndpoint(guard, actions.region(), action, *outcome.mutable_service_result())
                                : RunAction(guard, action, *outcome.mutable_result());
      if (status.code() == Code::kWouldBlock) {
        results.mutable_resultorexception()->RemoveLast();
        return status;
      }
      outcome.set_index(action.index());
      if (!status.ok()) {
        outcome.clear_result();
        outcome.clear_service_result();
        EncodeException(status, *outcome.mutable_exception());
      }
      Pass(call, action);
    }
    return {};
  }

  Status RunAction(const CellGuard& guard, const pb::Action& action, pb::Result& result) {
    const Call& call = guard.call();
    if (!action.has_mutation() && !action.has_get()) {
      return Error(Code::kInvalidArgument, "an action of the batch is empty");
    }
    // Apart, since mutations go on when gets have filled the reply, as in HBase.
    size_t& replied = action.has_mutation() ? mutation_reply_bytes_ : get_reply_bytes_;
    if (replied > server_.max_reply_bytes() || !call.reply.CheckRoomFor(replied).ok()) {
      return Error(Code::kReplyTooBig,
                   "the reply is past hbase.server.scanner.max.result.size; ask again for the rest");
    }
    if (call.blocking == Blocking::kForbidden && replied > kMaxBytesOnLoop) return WouldBlock();
    const size_t before = block_.size();
    RETURN_IF_ERROR(action.has_mutation() ? Mutate(guard, action.mutation(), result)
                                          : Get(guard, action.get(), result));
    replied += BytesOfCells(call.encoding, block_.size() - before, result);
    return {};
  }

  Status Mutate(const CellGuard& guard, const pb::MutationProto& mutation, pb::Result& result) {
    const Call& call = guard.call();
    RETURN_IF_ERROR(writable_.status());
    DecodedWrite write(call);
    std::string_view rest = cells(call);
    RETURN_IF_ERROR(write.AddMutation(mutation, request_.noncegroup(), rest));
    RETURN_IF_ERROR(RunWrite(server_, **writable_, write, guard, call.encoding, block_, result).status());
    wrote_ = true;
    return {};
  }

  Status Get(const CellGuard& guard, const pb::Get& get, pb::Result& result) {
    ASSIGN_OR_RETURN(Snapshot snapshot, contents_->TakeSnapshot());
    if (wrote_ && writable_.ok()) snapshot = (*writable_)->region->writer().LatestSnapshot();
    return RunGet(server_, *contents_, std::move(snapshot), get, guard, block_, loans_, result);
  }

  Status CallEndpoint(const CellGuard& guard, const pb::RegionSpecifier& region, const pb::Action& action,
                      pb::CoprocessorServiceResult& result) {
    RETURN_IF_ERROR(RunEndpoint(regions_, region.value(), action.service_call(), guard, *result.mutable_value()));
    wrote_ = true;
    return {};
  }

  Status RunAtomically(const CellGuard& guard, const pb::RegionAction& actions, pb::RegionActionResult& results) {
    const Call& call = guard.call();
    RETURN_IF_ERROR(writable_.status());
    DecodedWrite write(call);
    std::string_view rest = cells(call);
    for (const pb::Action& action : actions.action()) {
      if (!action.has_mutation()) return Error(Code::kInvalidArgument, "an atomic batch can hold only mutations");
      RETURN_IF_ERROR(write.AddMutation(action.mutation(), request_.noncegroup(), rest));
    }
    if (actions.has_condition()) RETURN_IF_ERROR(write.AddCondition(actions.condition()));
    if (request_.has_condition()) RETURN_IF_ERROR(write.AddCondition(request_.condition()));

    // Clients take the whole result from the first action, and look for it in the message.
    pb::Result result;
    ASSIGN_OR_RETURN(const bool met,
                     RunWrite(server_, **writable_, write, guard, CellEncoding::kProtobuf, block_, result));
    wrote_ = true;
    for (int i = 0; i < actions.action_size(); ++i) {
      pb::ResultOrException& outcome = *results.add_resultorexception();
      outcome.set_index(i);
      // Those before 2.4 put the condition in the request, and heed `processed` only where there is no result.
      if (!request_.has_condition()) outcome.mutable_result()->Swap(&result);
    }
    results.set_processed(met);
    response_.set_processed(met);
    return {};
  }

  std::string_view cells(const Call& call) const { return call.cell_block.substr(cells_used_); }

  void Pass(const Call& call, const pb::Action& action) {
    ByteReader in(cells(call));
    for (int i = 0; i < action.mutation().associated_cell_count() && in.ok(); ++i) in.Bytes(in.BigEndian<uint32_t>());
    cells_used_ = call.cell_block.size() - in.rest().size();
    ++action_;
  }

  static constexpr size_t kMaxBytesOnLoop = 2 * kMiB;

  const RegionFinder& regions_;
  RegionServer& server_;
  Arena request_arena_;                                                      // Each action is half a dozen objects.
  const std::shared_ptr<Arena> response_arena_ = std::make_shared<Arena>();  // It alone waits for the log.
  pb::MultiRequest& request_ = *Arena::CreateMessage<pb::MultiRequest>(&request_arena_);
  pb::MultiResponse& response_ = *Arena::CreateMessage<pb::MultiResponse>(response_arena_.get());
  Buffer block_;
  Loans loans_;

  int region_ = 0;
  int action_ = 0;
  size_t cells_used_ = 0;
  size_t get_reply_bytes_ = 0;
  size_t mutation_reply_bytes_ = 0;
  bool wrote_ = false;
  std::shared_ptr<RegionContents> contents_;
  StatusOr<std::shared_ptr<HostedRegion>> writable_ = nullptr;
};

}  // namespace

Status HandleMulti(const RegionFinder& regions, Call& call) {
  auto multi = std::make_unique<MultiCall>(regions);
  RETURN_IF_ERROR(multi->Parse(call));
  const Status status = multi->Run(call);
  if (status.code() == Code::kWouldBlock) call.rest = std::move(multi);
  return status;
}

}  // namespace kasatka
