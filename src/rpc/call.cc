#include "rpc/call.h"

#include "base/settings.h"
#include "base/text.h"
#include "model/loans.h"
#include "proto/rpc.pb.h"
#include "rpc/call_meter.h"
#include "rpc/exceptions.h"
#include "rpc/framing.h"
#include "rpc/server.h"

namespace kasatka {
namespace {

void SendFrame(const Reply& reply, Outlet& connection, pb::ResponseHeader& header, const Message* body,
               std::span<const std::string_view> cells, CallDescriber describe) {
  size_t size = 0;
  for (const std::string_view piece : cells) size += piece.size();
  if (size > 0) header.mutable_cell_block_meta()->set_length(static_cast<uint32_t>(size));
  thread_local Buffer head;
  AppendFrameHead(header, body, size, head);
  reply.EndTiming(head.size() + size, describe);  // First, so that whoever has the reply finds it counted.
  cells.size() == 1 ? connection.Send(head.view(), cells.front()) : connection.SendPieces(head.view(), cells);
  head.ClearAndLimit(kMiB);
}

}  // namespace

Reply::Reply(std::shared_ptr<Outlet> connection, uint32_t call_id, uint32_t load, const Gate* gate)
    : connection_(std::move(connection)), gate_(gate), call_id_(call_id), load_(load) {
  connection_->AddLoad(load_);
}

Reply::~Reply() {
  if (connection_) connection_->AddLoad(-int64_t{load_});
}

void Reply::AddLoad(uint32_t bytes) {
  load_ += bytes;
  connection_->AddLoad(bytes);
}

void Reply::EndTiming(size_t reply_bytes, CallDescriber describe) const {
  if (timing_.method == nullptr) return;
  meter_->NoteAnswer(timing_, *connection_, reply_bytes, describe);
  timing_.method = nullptr;
}

void Reply::Send(const Message& body, std::string_view cell_block, CallDescriber describe) const {
  SendCells(body, {&cell_block, 1}, describe);
}

void Reply::Send(const Message& body, const Buffer& cell_block, const Loans& loans, CallDescriber describe) const {
  loans.empty() ? Send(body, cell_block.view(), describe) : SendCells(body, loans.Pieces(cell_block), describe);
}

void Reply::SendCells(const Message& body, std::span<const std::string_view> cells, CallDescriber describe) const {
  if (const Status open = CheckGate(); !open.ok()) return SendError(open);
  thread_local pb::ResponseHeader header;
  header.Clear();
  header.set_call_id(call_id_);
  SendFrame(*this, *connection_, header, &body, cells, describe);
}

void Reply::Fail(const Status& status) const {
  const Status open = CheckGate();
  SendError(open.ok() ? status : open);
}

void Reply::SendError(const Status& status) const {
  const JavaException exception = ExceptionFor(status.code());
  pb::ResponseHeader header;
  header.set_call_id(call_id_);
  header.mutable_exception()->set_exception_class_name(std::string(exception.class_name));
  header.mutable_exception()->set_stack_trace(StackTraceFor(status));
  header.mutable_exception()->set_do_not_retry(exception.do_not_retry);
  if (meter_ != nullptr) meter_->NoteFailure();
  // The message is left out, since it may quote a value.
  SendFrame(*this, *connection_, header, nullptr, {},
            [&](SlowCall& call) { call.parameters = fmt::format("failed with {}", exception.class_name); });
}

Status Reply::CheckRoomFor(size_t bytes) const {
  return connection_->HasRoomFor(bytes) ? Status() : NoRoomFor("reply", bytes);
}

Status Call::Parse(std::string_view bytes, Message& message) const {
  if (!UnfoldsWithin(bytes, message, max_growth_bytes)) {
    return Error(Code::kRequestTooBig, "the request has so many parts that it would take over {} of memory; split it",
                 FormatByteSize(max_growth_bytes));
  }
  if (kasatka::Parse(bytes, message)) return {};
  return Error(Code::kInvalidArgument, "the request is not a well-formed {}", message.GetTypeName());
}

Intent Call::intent() const { return {caller(), reply.outlet().host(), method->name, blocking, arrived}; }

Status Call::Require(const Need& need) const { return server->access.Check(intent(), need); }

Status NoRoomFor(std::string_view what, size_t bytes) {
  return Error(Code::kOverloaded,
               "there is no room for a {} of {}: calls have all of hbase.ipc.server.max.callqueue.size", what,
               FormatByteSize(bytes));
}

}  // namespace kasatka
