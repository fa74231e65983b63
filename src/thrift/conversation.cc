// Thrift on a bare socket: cuts the bytes into messages.

#include "net/turn.h"
#include "security/authenticator.h"
#include "thrift/sasl_transport.h"
#include "thrift/server.h"

namespace kasatka::thrift {
namespace {

class SocketCall final : public Call {
 public:
  SocketCall(Envelope envelope, Connection& connection, Turn& turn, size_t request_bytes)
      : Call(std::move(envelope)), connection_(connection.shared_from_this()), turn_(turn) {
    turn.Begin(request_bytes);
  }
  ~SocketCall() override {
    if (!is_answered_) connection_->Drop();
    turn_.End();
  }

 private:
  bool HasRoomFor(size_t bytes) override { return connection_->HasRoomFor(bytes); }
  bool SendsInPieces() const override { return true; }
  void Send(std::string_view message, std::span<const Loan> loans) override {
    std::vector<std::string_view> pieces;
    size_t taken = 0;
    for (const auto& [offset, bytes] : loans) {
      pieces.insert(pieces.end(), {message.substr(taken, offset - taken), bytes});
      taken = offset;
    }
    if (!pieces.empty()) pieces.push_back(message.substr(taken));
    pieces.empty() ? connection_->Send(message) : connection_->SendPieces({}, pieces);
    is_answered_ = true;
  }

  const std::shared_ptr<Connection> connection_;
  Turn& turn_;
  bool is_answered_ = false;
};

class Conversation final : public Protocol {
 public:
  Conversation(Server& server, const Caller& caller, Connection& connection)
      : server_(&server), caller_(&caller), connection_(connection), turn_(connection) {}
  Conversation(std::string refusal, Connection& connection)
      : refusal_(std::move(refusal)), connection_(connection), turn_(connection) {}

  // A message stays in the connection's buffer until it is whole, since that counts against the server's memory.
  size_t Consume(std::string_view bytes) override {
    size_t consumed = 0;
    while (consumed < bytes.size() && !is_closed_ && turn_.IsFree()) {
      const size_t step = Step(bytes.substr(consumed));
      if (step == 0) break;
      consumed += step;
    }
    return is_closed_ ? bytes.size() : consumed;
  }

  // The client has not yet spoken, so this guesses the most common way.
  void TurnAway(const Status& why) override { NewCall({}, 0)->Fail(Fault::kInternalError, why.message()); }

 private:
  struct Message {
    explicit Message(Envelope head) : envelope(std::move(head)), finder(Type::kStruct, envelope.encoding) {}

    Envelope envelope;
    EndFinder finder;
    size_t seen = envelope.size;
    size_t dropped = 0;
    bool is_refused = false;  // Then it is dropped as it comes.
  };

  CallPtr NewCall(Envelope envelope, size_t bytes) {
    return std::make_unique<SocketCall>(std::move(envelope), connection_, turn_, bytes);
  }

  // When the next message cannot be found.
  size_t Close(const Envelope& envelope, std::string_view why) {
    if (message_ == nullptr || !message_->is_refused) NewCall(envelope, 0)->Fail(Fault::kProtocolError, why);
    connection_.Close();
    is_closed_ = true;
    return 0;
  }

  size_t CloseSasl() {
    RefuseSasl(connection_, server_ == nullptr ? refusal_ : "this server does not use Kerberos; connect without SASL");
    is_closed_ = true;
    return 0;
  }

  // Returns how many bytes it took, which is none if it needs more.
  size_t Step(std::string_view bytes) {
    if (message_ == nullptr) {
      StatusOr<std::optional<Envelope>> envelope = Envelope::Read(bytes);
      if (envelope.ok() && !*envelope) return 0;
      if (!envelope.ok() && StartsSasl(bytes)) return CloseSasl();
      if (server_ == nullptr) return Close(envelope.ok() ? **envelope : Envelope(), refusal_);
      if (!envelope.ok()) return Close({}, fmt::format("{}; {}", envelope.status().message(), server_->signpost()));
      message_ = std::make_unique<Message>(**std::move(envelope));
    }
    Message& message = *message_;
    const std::optional<size_t> framed_bytes = message.envelope.framed_bytes;
    if (framed_bytes) {
      message.seen = std::min(message.dropped + bytes.size(), *framed_bytes);
    } else {
      const StatusOr<size_t> passed = message.finder.Pass(bytes.substr(message.seen - message.dropped));
      if (!passed.ok()) return Close(message.envelope, passed.status().message());
      message.seen += *passed;
    }
    const bool is_whole = framed_bytes ? message.seen == *framed_bytes : message.finder.is_done();
    if (!message.is_refused) {
      CheckSize(framed_bytes.value_or(message.envelope.size + message.finder.least_bytes()), is_whole);
    }
    if (!is_whole && !message.is_refused) return 0;

    const size_t taken = message.seen - std::exchange(message.dropped, message.seen);
    if (!message.is_refused) {
      const std::string_view arguments = bytes.substr(0, taken).substr(message.envelope.size);
      server_->Dispatch(NewCall(std::move(message.envelope), taken),
                        server_->OriginOf(*caller_, connection_.host(), visitor_), arguments);
    }
    if (is_whole) message_.reset();
    return taken;
  }

  void CheckSize(size_t least_bytes, bool is_here) {
    Status refusal;
    if (least_bytes > server_->max_message_bytes()) {
      refusal = Error(Code::kRequestTooBig,
                      "the request is over {}, the most that this server takes; split it, by a smaller batch size, or "
                      "raise the server's {}",
                      FormatByteSize(server_->max_message_bytes()), server_->setting_behind_limit());
    } else if (!is_here && !connection_.HasRoomFor(least_bytes)) {
      refusal = Error(Code::kOverloaded, "there is no room for a request of {} just now", FormatByteSize(least_bytes));
    }
    if (refusal.ok()) return;
    message_->is_refused = true;
    NewCall(message_->envelope, 0)->Fail(refusal);
  }

  Server* const server_ = nullptr;  // Null if the first call is to get the refusal.
  const Caller* const caller_ = nullptr;
  gateway::VisitorPtr visitor_;
  const std::string refusal_;
  Connection& connection_;
  Turn turn_;
  std::unique_ptr<Message> message_;  // Null between messages, so that an idle connection is small.
  bool is_closed_ = false;
};

}  // namespace

std::unique_ptr<Protocol> Server::NewConversation(Connection& connection) {
  const auto serve = [this](Connection& client) -> std::unique_ptr<Protocol> {
    const StatusOr<const Caller*> caller = http::CallerOf(client, authenticator());
    if (!caller.ok()) return NewRefusal(client, std::string(caller.status().message()));
    return std::make_unique<Conversation>(*this, **caller, client);
  };
  if (authenticator().needed() != Proof::kKerberos) return serve(connection);
  return NewSaslTransport(authenticator(), version_ == Version::kOne ? "Thrift" : "Thrift 2", connection, serve);
}

std::unique_ptr<Protocol> NewRefusal(Connection& connection, std::string reason) {
  return std::make_unique<Conversation>(std::move(reason), connection);
}

}  // namespace kasatka::thrift
