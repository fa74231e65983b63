#include "fs/hdfs/rpc_connection.h"

#include <array>

#include "base/byte_reader.h"
#include "base/settings.h"

namespace kasatka::hdfs {
namespace {

constexpr std::string_view kGreeting("hrpc\x09\x00\x00", 7);  // Version 9, the usual service class, and no SASL.
constexpr const char* kProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol";
constexpr int32_t kContextCallId = -3;
constexpr size_t kMaxResponseBytes = 128 * kMiB;  // Less than any text would claim.
constexpr size_t kMaxIdleBufferBytes = 64 * kKiB;

Status NotHadoopRpc() { return Error(Code::kBadConnection, "its answer is not Hadoop's RPC"); }

}  // namespace

// The greeting leaves with the first call.
Status RpcConnection::Open(const ServerName& server, const std::string& user, Instant deadline) {
  wire::IpcConnectionContext context;
  context.mutable_user_info()->set_effective_user(user);
  context.set_protocol(kProtocol);
  buffer_.Append(kGreeting);
  AppendFrame(kContextCallId, -1, {&context});
  return socket_.Connect(server.host, server.port, deadline);
}

Status RpcConnection::Exchange(const RpcCall& call, Instant deadline, wire::RpcResponseHeader& outcome) {
  wire::RequestHeader header;
  header.set_method_name(std::string(call.method));
  header.set_declaring_class_protocol_name(kProtocol);
  header.set_client_protocol_version(1);
  AppendFrame(call.id, call.retries, {&header, &call.request});
  RETURN_IF_ERROR(socket_.Write({buffer_.view()}, deadline));

  std::array<char, 4> prefix;
  RETURN_IF_ERROR(socket_.Read(prefix, deadline));
  const size_t length = LoadBigEndian<uint32_t>(prefix.data());
  if (length > kMaxResponseBytes) return NotHadoopRpc();
  buffer_.Clear();
  while (buffer_.size() < length) {  // Room is made as the bytes come, since the length may be wrong.
    const size_t count = std::min(length - buffer_.size(), kMiB + buffer_.size());
    RETURN_IF_ERROR(socket_.Read({buffer_.Extend(count), count}, deadline));
  }

  ByteReader frame(buffer_.view());
  if (!Parse(frame.Delimited(), outcome) || !outcome.has_status()) return NotHadoopRpc();
  if (outcome.status() == wire::RpcResponseHeader::SUCCESS) {
    if (outcome.call_id() != static_cast<uint32_t>(call.id)) return NotHadoopRpc();
    if (call.response != nullptr && (!Parse(frame.Delimited(), *call.response) || !frame.ok())) return NotHadoopRpc();
  }
  buffer_.ClearAndLimit(kMaxIdleBufferBytes);
  return {};
}

void RpcConnection::AppendFrame(int32_t call_id, int32_t retries, std::initializer_list<const Message*> messages) {
  wire::RpcRequestHeader header;
  header.set_rpc_kind(wire::RPC_PROTOCOL_BUFFER);
  header.set_rpc_op(wire::RpcRequestHeader::RPC_FINAL_PACKET);
  header.set_call_id(call_id);
  header.set_client_id(client_id_);
  header.set_retry_count(retries);
  const size_t start = buffer_.size();
  buffer_.Extend(4);
  AppendDelimited(header, buffer_);
  for (const Message* message : messages) AppendDelimited(*message, buffer_);
  StoreBigEndian(buffer_.data() + start, static_cast<uint32_t>(buffer_.size() - start - 4));
}

}  // namespace kasatka::hdfs
