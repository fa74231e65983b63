#include "rpc/server.h"

#include "base/courtesy.h"
#include "base/settings.h"

namespace kasatka {
namespace {

// Past these, calls go to workers, so that one busy connection can use more than one core.
constexpr auto kMaxTimeOnLoop = std::chrono::microseconds(2000);
constexpr size_t kMaxBytesOnLoop = 4 * kMiB;

}  // namespace

void RpcServer::Dispatch(const Service& service, std::string_view service_name, std::string_view method_name, Call call,
                         Instant arrived, Instant now) const {
  NoteRequests(1);
  const Method* method = service.Find(method_name);
  call.reply.StartTiming(meter, {method, arrived, now - arrived});
  if (method == nullptr) {
    return call.reply.Fail(
        Error(Code::kUnknownMethod, "Kasatka does not support the method {}.{}", service_name, Printable(method_name)));
  }
  call.server = this;
  call.method = method;
  call.arrived = arrived;
  CallQueue& queue = *queues[static_cast<size_t>(method->lane)];
  const size_t bytes = call.request.size() + call.cell_block.size();
  Status status = service.gate() != nullptr ? (*service.gate())() : Status();
  if (status.ok()) status = queue.CheckRoomFor(bytes);
  if (status.ok()) {
    // One that began here would bring part of its reply to a queue that is full.
    const bool on_loop =
        now - arrived <= kMaxTimeOnLoop && method->lane != Lane::kAdmin && bytes <= kMaxBytesOnLoop && !queue.IsFull();
    status = on_loop || call.blocking == Blocking::kAllowed ? method->handler(call) : WouldBlock();
  }
  if (status.code() == Code::kWouldBlock) {
    queue.Post(*method, std::move(call));
  } else if (!status.ok()) {
    call.reply.Fail(status);
  }
}

}  // namespace kasatka
