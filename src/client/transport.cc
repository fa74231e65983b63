#include "client/transport.h"

#include <array>
#include <map>

#include "base/byte_reader.h"
#include "base/mutex.h"
#include "base/user.h"
#include "base/version.h"
#include "net/socket.h"
#include "proto/rpc.pb.h"
#include "rpc/exceptions.h"
#include "rpc/framing.h"

namespace kasatka::client {
namespace {

constexpr uint32_t kConnectionErrorCallId = UINT32_MAX;
constexpr size_t kMaxIdleBufferBytes = 4 * kMiB;

void AppendGreeting(std::string_view service, Buffer& out) {
  pb::ConnectionHeader header;
  header.mutable_user_info()->set_effective_user(UserName());
  header.set_service_name(std::string(service));
  header.set_cell_block_codec_class(std::string(kKeyValueCodec));

  // By the version, HBase decides whether to send cell blocks and the ids of procedures. It requires the empty fields.
  pb::VersionInfo& version = *header.mutable_version_info();
  version.set_version(std::string(kHBaseVersion));
  version.set_revision(fmt::format("kasatka-{}", Version()));
  version.set_url("");
  version.set_user("");
  version.set_date("");
  version.set_src_checksum("");

  const std::string bytes = header.SerializeAsString();
  out.Append(kRpcMagic);
  out.AppendBigEndian(kRpcVersion);
  out.AppendBigEndian(kSimpleAuthentication);
  out.AppendBigEndian(static_cast<uint32_t>(bytes.size()));
  out.Append(bytes);
}

Status FromException(const pb::ExceptionResponse& exception) {
  Status status = StatusFromException(exception.exception_class_name(), exception.stack_trace());
  if (exception.do_not_retry() && IsRetriable(status)) return {Code::kInvalidArgument, std::string(status.message())};
  return status;
}

Status NotHBaseRpc() { return Error(Code::kBadConnection, "its answer is not HBase's RPC"); }

// To one service of one server, with one call at a time.
class Connection {
 public:
  explicit Connection(const ClientOptions& options) : options_(options), socket_(*options.clock, options.cancelled) {}

  Status Open(const ServerName& server, std::string_view service, Instant deadline) {
    AppendGreeting(service, buffer_);
    socket_.LimitSilence(options_.silence_timeout);
    return socket_.Connect(server.host, server.port,
                           std::min(deadline, options_.clock->Now() + options_.connect_timeout));
  }

  // An error is the connection's, and ends it. What the server says of the call goes in `outcome`.
  Status Exchange(Call& call, Instant deadline, Status& outcome) {
    RETURN_IF_ERROR(WriteRequest(call, deadline));
    RETURN_IF_ERROR(ReadFrame(deadline));
    RETURN_IF_ERROR(ParseResponse(call, outcome));
    buffer_.ClearAndLimit(kMaxIdleBufferBytes);
    return {};
  }

 private:
  Status WriteRequest(const Call& call, Instant deadline) {
    call_id_ = (call_id_ + 1) % INT32_MAX;
    pb::RequestHeader header;
    header.set_call_id(call_id_);
    header.set_method_name(std::string(call.method));
    header.set_request_param(true);
    header.set_timeout(std::max<int64_t>(1, std::chrono::ceil<Milliseconds>(deadline - options_.clock->Now()).count()));
    if (!call.request_cells.empty()) header.mutable_cell_block_meta()->set_length(call.request_cells.size());
    AppendFrameHead(header, &call.request, call.request_cells.size(), buffer_);
    buffer_.Append(call.request_cells);
    return socket_.Write({buffer_.view()}, deadline);
  }

  Status ReadFrame(Instant deadline) {
    std::array<char, 4> prefix;
    RETURN_IF_ERROR(socket_.Read(prefix, deadline));
    const size_t length = LoadBigEndian<uint32_t>(prefix.data());
    if (length > kGiB) return NotHBaseRpc();  // As is any text that starts with a letter.
    buffer_.Clear();
    return socket_.Read({buffer_.Extend(length), length}, deadline);
  }

  Status ParseResponse(Call& call, Status& outcome) const {
    ByteReader frame(buffer_.view());
    pb::ResponseHeader header;
    if (!Parse(frame.Delimited(), header) || !frame.ok()) return NotHBaseRpc();
    if (header.call_id() == kConnectionErrorCallId && header.has_exception()) return FromException(header.exception());
    if (header.call_id() != call_id_) return NotHBaseRpc();
    if (header.has_exception()) {
      outcome = FromException(header.exception());
      return outcome.code() == Code::kRequestTooBig ? outcome : Status();  // Servers hang up after that one.
    }
    if (!Parse(frame.Delimited(), call.response)) return NotHBaseRpc();
    call.response_cells = frame.Bytes(header.cell_block_meta().length());
    return frame.ok() ? Status() : NotHBaseRpc();
  }

  const ClientOptions& options_;
  Socket socket_;
  Buffer buffer_;
  uint32_t call_id_ = 0;
};

// Lends each calling thread a connection of its own.
class RpcTransport : public Transport {
 public:
  explicit RpcTransport(const ClientOptions& options) : options_(options) {}

  Status Send(const ServerName& server, Call& call, Instant deadline) override {
    deadline = std::min(deadline, options_.clock->Now() + options_.rpc_timeout);
    const std::string key = fmt::format("{}/{}", server.Address(), call.service);
    std::unique_ptr<Connection> connection = TakeIdle(key);
    Status link;
    if (connection == nullptr) {
      connection = std::make_unique<Connection>(options_);
      link = connection->Open(server, call.service, deadline);
    }
    Status outcome;
    if (link.ok()) link = connection->Exchange(call, deadline, outcome);

    MutexLock lock(mutex_);
    if (!link.ok()) {
      idle_.erase(key);  // They are likely dead too, and each would cost a retry.
      return link.WithContext(server.Address());
    }
    idle_.emplace(key, std::move(connection));
    return outcome;
  }

 private:
  std::unique_ptr<Connection> TakeIdle(const std::string& key) {
    MutexLock lock(mutex_);
    auto node = idle_.extract(key);
    return node ? std::move(node.mapped()) : nullptr;
  }

  const ClientOptions& options_;
  Mutex mutex_;
  std::multimap<std::string, std::unique_ptr<Connection>> idle_ GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<Transport> NewRpcTransport(const ClientOptions& options) {
  return std::make_unique<RpcTransport>(options);
}

bool IsRetriable(const Status& status) { return !status.ok() && !ExceptionFor(status.code()).do_not_retry; }

}  // namespace kasatka::client
