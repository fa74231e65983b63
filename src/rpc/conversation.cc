#include "base/byte_reader.h"
#include "base/logging.h"
#include "base/settings.h"
#include "proto/rpc.pb.h"
#include "rpc/admission.h"
#include "rpc/framing.h"
#include "rpc/server.h"
#include "security/authenticator.h"

namespace kasatka {
namespace {

constexpr std::string_view kKeyValueCodecWithTags = "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags";

constexpr uint32_t kNoCall = UINT32_MAX;  // The call id of an answer to the connection itself.
constexpr uint32_t kPingLength = UINT32_MAX;
constexpr size_t kLengthBytes = 4;
constexpr size_t kMaxHeaderBytes = 64 * kKiB;

class Conversation final : public Protocol {
 public:
  Conversation(const RpcServer& server, Connection& connection)
      : server_(server), connection_(connection), admission_(server, connection) {}

  size_t Consume(std::string_view bytes) override {
    const size_t size = bytes.size();
    arrived_ = server_.clock.Now();
    last_begun_.reset();
    while (!bytes.empty() && state_ != State::kClosed && !connection_.IsOverloaded()) {
      const StatusOr<size_t> consumed = Step(bytes);
      if (!consumed.ok()) {
        FailWith(consumed.status());
      }
      if (!consumed.ok() || *consumed == 0) break;
      bytes.remove_prefix(*consumed);
      if (std::exchange(is_newly_wrapped_, false)) break;
    }
    return size - bytes.size();
  }

  void TurnAway(const Status& why) override { Reply(connection_, kNoCall, 0).Fail(why); }

 private:
  enum class State : uint8_t { kPreamble, kSasl, kUnwantedToken, kConnectionHeader, kCalls, kRefused, kClosed };

  void Close() {
    state_ = State::kClosed;
    connection_.Close();
  }

  void FailWith(const Status& why) {
    if (admission_.IsStranger()) {
      admission_.NoteRefusal(why);
    } else {
      LogWarning("closing the connection from {}: {}", connection_.peer(), why.message());
    }
    TurnAway(why);
    Close();
  }

  // Returns how many bytes it took, which is none if it needs more.
  StatusOr<size_t> Step(std::string_view bytes) {
    if (to_discard_ > 0)
      return std::exchange(to_discard_, to_discard_ - std::min(to_discard_, bytes.size())) - to_discard_;
    if (state_ == State::kPreamble) {
      if (bytes.size() < kPreambleLength) return 0;
      RETURN_IF_ERROR(TakePreamble(bytes.substr(0, kPreambleLength)));
      return kPreambleLength;
    }
    if (bytes.size() < kLengthBytes) return 0;
    const size_t length = LoadBigEndian<uint32_t>(bytes.data());
    if (length == kPingLength) return kLengthBytes;
    const std::string_view frame = bytes.substr(kLengthBytes, length);
    if (state_ == State::kRefused) return RefuseFirstCall(frame, length);
    if (state_ != State::kCalls && length > kMaxHeaderBytes) {
      return Error(Code::kBadConnection, "the connection header has {} bytes, and may have {}", length,
                   kMaxHeaderBytes);
    }
    if (state_ == State::kCalls && length > server_.max_request_bytes) {
      return Refuse(frame, length,
                    Error(Code::kRequestTooBig, "the request has {} bytes, but hbase.ipc.max.request.size is {}",
                          length, server_.max_request_bytes));
    }
    if (frame.size() < length) {
      if (state_ != State::kCalls || connection_.HasRoomFor(length)) return 0;
      return Refuse(frame, length, NoRoomFor("request", length));
    }

    if (state_ == State::kCalls) {
      RETURN_IF_ERROR(TakeCall(frame));
    } else if (state_ == State::kConnectionHeader) {
      const Status taken = TakeConnectionHeader(frame);
      if (taken.code() == Code::kWouldBlock) return 0;
      RETURN_IF_ERROR(taken);
    } else if (state_ == State::kSasl) {
      FollowSasl(admission_.TakeToken(frame));
    } else {
      state_ = State::kConnectionHeader;
    }
    return kLengthBytes + length;
  }

  Status TakePreamble(std::string_view preamble) {
    const bool wants_sasl = server_.authenticator.needed() == Proof::kKerberos;
    if (preamble == kRegistryPreamble) {
      pb::GetConnectionRegistryResponse response;
      response.set_cluster_id(server_.cluster().cluster_id);
      Reply(connection_, kNoCall, 0).Send(response);
      Close();
    } else if (preamble == kSecurityPreamble && wants_sasl) {
      pb::SecurityPreamableResponse response;
      response.set_server_principal(server_.authenticator.self().principal);
      Reply(connection_, kNoCall, 0).Send(response);
    } else if (preamble == kSecurityPreamble) {
      Reply(connection_, kNoCall, 0).Fail(Error(Code::kSecurityNotEnabled, "security is not enabled"));
    } else if (!preamble.starts_with(kRpcMagic)) {
      return Error(Code::kBadConnection, "this is HBase's RPC port: expected the preamble '{}', but got '{}'",
                   kRpcMagic, Printable(preamble));
    } else if (preamble[4] != kRpcVersion) {
      return Error(Code::kBadConnection, "RPC version {} is not supported", static_cast<uint8_t>(preamble[4]));
    } else if (preamble[5] == kSimpleAuthentication) {
      state_ = State::kConnectionHeader;
    } else if (preamble[5] != kKerberosAuthentication && preamble[5] != kTokenAuthentication) {
      return Error(Code::kBadConnection, "authentication method {} is not supported",
                   static_cast<uint8_t>(preamble[5]));
    } else if (wants_sasl) {
      admission_.BeginSasl(preamble[5] == kKerberosAuthentication ? SaslUse::kRpcKerberos : SaslUse::kRpcToken);
      state_ = State::kSasl;
    } else {
      // The client decides whether it may go on without. Its first token is already on the way.
      connection_.Send(ToBigEndian(kSaslSuccess), ToBigEndian(kSwitchToSimpleAuthentication));
      state_ = State::kUnwantedToken;
    }
    return {};
  }

  void FollowSasl(Admission::Progress progress) {
    if (progress == Admission::Progress::kRefused) Close();
    if (progress == Admission::Progress::kComplete || progress == Admission::Progress::kCompleteAndWrapped) {
      state_ = State::kConnectionHeader;
    }
    is_newly_wrapped_ = progress == Admission::Progress::kCompleteAndWrapped;
  }

  Status TakeConnectionHeader(std::string_view frame) {
    pb::ConnectionHeader header;
    if (!Parse(frame, header)) return Error(Code::kBadConnection, "the connection header is malformed");
    refusal_ = admission_.Identify(header.user_info());
    if (refusal_.code() == Code::kWouldBlock) return refusal_;
    if (!refusal_.ok()) {
      state_ = State::kRefused;
      return {};
    }
    const auto service = server_.services.find(header.service_name());
    if (service == server_.services.end()) {
      return Error(Code::kBadConnection, "the service '{}' is not supported", Printable(header.service_name()));
    }
    service_ = &*service;

    const std::string& codec = header.cell_block_codec_class();
    if (codec == kKeyValueCodec) {
      encoding_ = CellEncoding::kBlock;
    } else if (codec == kKeyValueCodecWithTags) {
      encoding_ = CellEncoding::kBlockWithTags;
    } else if (!codec.empty()) {
      return Error(Code::kBadConnection, "the cell codec {} is not supported", Printable(codec));
    }
    if (!codec.empty() && header.has_cell_block_compressor_class()) {
      const auto compressor = server_.compressors.find(header.cell_block_compressor_class());
      if (compressor == server_.compressors.end()) {
        return Error(Code::kBadConnection, "compressing cells with {} is not supported",
                     Printable(header.cell_block_compressor_class()));
      }
      compressing_.emplace(connection_, compressor->second);
    }
    state_ = State::kCalls;
    return {};
  }

  // Java's client passes over a denial of the connection itself, and tries again. It heeds that of a call, and a fatal
  // error ends any others.
  StatusOr<size_t> RefuseFirstCall(std::string_view start, size_t length) {
    StatusOr<size_t> taken = Refuse(start, length, refusal_);
    if (!taken.ok() || *taken == 0) return taken;
    TurnAway({Code::kBadConnection, std::string(refusal_.message())});
    Close();
    return taken;
  }

  // Answers as soon as the header is here, and drops the rest as it comes.
  StatusOr<size_t> Refuse(std::string_view start, size_t length, const Status& refusal) {
    ByteReader in(start);
    const std::string_view header = in.Delimited();
    if (!in.ok() && start.size() < std::min(length, kMaxHeaderBytes)) return 0;
    if (!in.ok() || !Parse(header, header_)) return refusal;
    Reply(connection_, header_.call_id(), 0).Fail(refusal);
    to_discard_ = length;
    return kLengthBytes;
  }

  Status TakeCall(std::string_view frame) {
    ByteReader in(frame);
    if (!Parse(in.Delimited(), header_) || !in.ok() || !header_.has_call_id()) {
      return Error(Code::kBadConnection, "the header of a request is malformed");
    }
    const Gate* gate = service_->second.gate();
    Call call{.reply = Reply(OutletForCalls(), header_.call_id(), LoadOfCall(frame.size()), gate),
              .request = header_.request_param() ? in.Delimited() : "",
              .cell_block = in.Bytes(header_.cell_block_meta().length()),
              .encoding = encoding_,
              .timeout = Milliseconds(header_.timeout()),
              .max_growth_bytes = server_.max_growth_bytes};
    Buffer decompressed;
    Status status;
    if (!in.ok()) {
      status =
          Error(Code::kInvalidArgument, "the request is malformed: its message or its cell block overruns its frame");
    } else if (compressing_ && !call.cell_block.empty()) {
      status = DecompressCells(call, decompressed);
    }
    if (status.ok()) {
      last_begun_ = last_begun_ ? server_.meter.NowAfter(*last_begun_) : arrived_;
      server_.Dispatch(service_->second, service_->first, header_.method_name(), std::move(call), arrived_,
                       *last_begun_);
    } else {
      call.reply.Fail(status);
    }
    return {};
  }

  std::shared_ptr<Outlet> OutletForCalls() {
    if (!compressing_) return connection_.shared_from_this();
    return {connection_.shared_from_this(), &*compressing_};  // The connection owns this conversation.
  }

  // From here on the call counts as if it had come plain.
  Status DecompressCells(Call& call, Buffer& cells) const {
    const size_t max_length = std::min(server_.max_request_bytes - call.request.size(), server_.max_growth_bytes);
    RETURN_IF_ERROR(compressing_->compressor().decompress(call.cell_block, max_length, cells));
    call.cell_block = cells.view();
    call.reply.AddLoad(static_cast<uint32_t>(cells.size()));
    return {};
  }

  const RpcServer& server_;
  Connection& connection_;
  Admission admission_;
  State state_ = State::kPreamble;
  bool is_newly_wrapped_ = false;
  Status refusal_;
  const std::pair<const std::string, Service>* service_ = nullptr;
  CellEncoding encoding_ = CellEncoding::kProtobuf;
  std::optional<CompressingOutlet> compressing_;
  pb::RequestHeader header_;
  size_t to_discard_ = 0;
  Instant arrived_;                    // The bytes that it is working through.
  std::optional<Instant> last_begun_;  // Of the calls in them.
};

}  // namespace

std::unique_ptr<Protocol> RpcServer::NewConversation(Connection& connection) const {
  return std::make_unique<Conversation>(*this, connection);
}

}  // namespace kasatka
