#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/clock.h"
#include "base/status.h"
#include "model/cell_block.h"
#include "model/slow_call.h"
#include "net/connection.h"
#include "proto/convert.h"

namespace kasatka {

// Whether the server may answer now. Does not wait.
using Gate = std::function<Status()>;

class CallMeter;
class Loans;
struct Intent;
struct Method;
struct Need;
struct RpcServer;

// Says what a call was about. It is called only if the call enters the slow log.
using CallDescriber = absl::FunctionRef<void(SlowCall&)>;
inline void DescribeNothing(SlowCall& /*call*/) {}

struct CallTiming {
  const Method* method = nullptr;  // Null if it is not timed, or no longer.
  Instant arrived;
  Instant::duration waited{};  // For its turn on a thread.
};

// The right to answer one call, once, from any thread.
class Reply {
 public:
  // `load` counts against the connection until this is gone. If there is a gate and it is shut by the time of the
  // answer, its error is sent instead.
  Reply(std::shared_ptr<Outlet> connection, uint32_t call_id, uint32_t load, const Gate* gate = nullptr);
  Reply(Connection& connection, uint32_t call_id, uint32_t load, const Gate* gate = nullptr)
      : Reply(connection.shared_from_this(), call_id, load, gate) {}
  Reply(Reply&& other) noexcept = default;
  Reply& operator=(Reply&&) = delete;
  ~Reply();

  const Outlet& outlet() const { return *connection_; }

  void AddLoad(uint32_t bytes);
  // As Outlet::HasRoomFor. A read asks before it sends much.
  Status CheckRoomFor(size_t bytes) const;

  void StartTiming(CallMeter& meter, const CallTiming& timing) {
    meter_ = &meter;
    timing_ = timing;
  }
  void AddWait(Instant::duration wait) { timing_.waited += wait; }
  // Sending does this too, so it is only for a call that can no longer be described by then.
  void EndTiming(size_t reply_bytes, CallDescriber describe) const;

  void Send(const Message& body, std::string_view cell_block = {}, CallDescriber describe = DescribeNothing) const;
  void Send(const Message& body, const Buffer& cell_block, const Loans& loans, CallDescriber describe) const;
  void Fail(const Status& status) const;

 private:
  Status CheckGate() const { return gate_ != nullptr ? (*gate_)() : Status(); }
  void SendCells(const Message& body, std::span<const std::string_view> cells, CallDescriber describe) const;
  void SendError(const Status& status) const;

  std::shared_ptr<Outlet> connection_;
  const Gate* gate_;
  uint32_t call_id_;
  uint32_t load_;
  CallMeter* meter_ = nullptr;  // Null in an answer to the connection itself.
  mutable CallTiming timing_;
};

// How a client wants its cells.
enum class CellEncoding : uint8_t { kProtobuf, kBlock, kBlockWithTags };

struct Call;

// The rest of a call that got somewhere before it would have blocked.
class Continuation {
 public:
  virtual ~Continuation() = default;
  virtual Status Run(Call& call) = 0;
  // Of the part of the reply that it has so far.
  virtual size_t reply_bytes() const = 0;
};

struct Call {
  Status Parse(Message& message) const { return Parse(request, message); }
  // For one that is nested in the request as bytes.
  Status Parse(std::string_view bytes, Message& message) const;
  const Caller& caller() const { return reply.outlet().caller; }
  Intent intent() const;
  // As AccessControl::Check.
  Status Require(const Need& need) const;
  // Null if its cells are to be copied into a message.
  Loans* Lending(Loans& loans) const { return encoding == CellEncoding::kProtobuf ? nullptr : &loans; }
  Tags tags() const { return encoding == CellEncoding::kBlockWithTags ? Tags::kKeep : Tags::kDrop; }

  Reply reply;
  // These two last until the handler returns.
  std::string_view request;
  std::string_view cell_block;
  CellEncoding encoding = CellEncoding::kProtobuf;
  Milliseconds timeout{0};             // The client's, unless zero.
  size_t max_growth_bytes = SIZE_MAX;  // How much more than its own size the request may take, once decoded.
  Blocking blocking = Blocking::kForbidden;

  // RpcServer::Dispatch sets these three.
  const RpcServer* server = nullptr;
  const Method* method = nullptr;
  Instant arrived;

  // If the handler sets this, the worker runs it instead of the handler.
  std::unique_ptr<Continuation> rest;
};

// The calling thread's own message, so that a small call allocates next to nothing. A large call's memory is not kept.
template <typename Request>
class ReusedRequest {
 public:
  explicit ReusedRequest(const Call& call) : is_large_(call.request.size() > kSmallMessageBytes) {}
  ReusedRequest(const ReusedRequest&) = delete;
  ReusedRequest& operator=(const ReusedRequest&) = delete;
  ~ReusedRequest() {
    if (is_large_) get() = Request();
  }

  Request& get() const {
    thread_local Request request;
    return request;
  }

 private:
  const bool is_large_;
};

// Why a call is refused while the server's memory for calls is taken.
Status NoRoomFor(std::string_view what, size_t bytes);

}  // namespace kasatka
