#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/clock.h"
#include "base/status.h"
#include "model/cell_block.h"
#include "net/connection.h"
#include "proto/convert.h"

namespace kasatka {

// Whether the server may answer now. Does not wait.
using Gate = std::function<Status()>;

// The right to answer one call, once, from any thread.
class Reply {
 public:
  // `load` counts against the connection until this is gone. If there is a gate and it is shut by the time of the
  // answer, its error is sent instead.
  Reply(Connection& connection, uint32_t call_id, uint32_t load, const Gate* gate = nullptr);
  Reply(Reply&& other) noexcept = default;
  Reply& operator=(Reply&&) = delete;
  ~Reply();

  void Send(const Message& body, std::string_view cell_block = {}) const;
  void Fail(const Status& status) const;

 private:
  Status CheckGate() const { return gate_ != nullptr ? (*gate_)() : Status(); }
  void SendError(const Status& status) const;

  std::shared_ptr<Connection> connection_;
  const Gate* gate_;
  uint32_t call_id_;
  uint32_t load_;
};

// How a client wants its cells.
enum class CellEncoding : uint8_t { kProtobuf, kBlock, kBlockWithTags };

struct Call;

// The rest of a call that got somewhere before it would have blocked.
class Continuation {
 public:
  virtual ~Continuation() = default;
  virtual Status Run(Call& call) = 0;
};

struct Call {
  Status Parse(Message& message) const;
  Tags tags() const { return encoding == CellEncoding::kBlockWithTags ? Tags::kKeep : Tags::kDrop; }

  Reply reply;
  // These two last until the handler returns.
  std::string_view request;
  std::string_view cell_block;
  CellEncoding encoding = CellEncoding::kProtobuf;
  Milliseconds timeout{0};  // The client's, unless zero.
  Blocking blocking = Blocking::kForbidden;

  // If the handler sets this, the worker runs it instead of the handler.
  std::unique_ptr<Continuation> rest;
};

}  // namespace kasatka
