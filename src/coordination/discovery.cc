#include "coordination/discovery.h"

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "base/logging.h"
#include "base/settings.h"

namespace kasatka {
namespace {

enum class Operation : int32_t {
  kExists = 3,
  kGetData = 4,
  kGetChildren = 8,
  kSync = 9,
  kPing = 11,
  kGetChildrenWithStat = 12,
  kAuthenticate = 100,
  kSetWatches = 101,
  kSetWatchesAgain = 105,
  kClose = -11,
};

enum class Outcome : int32_t { kOk = 0, kMalformed = -5, kNoNode = -101, kReadOnly = -119 };

constexpr size_t kMaxPacketBytes = kMiB;
constexpr size_t kPasswordLength = 16;
constexpr int32_t kMinSessionMillis = 4000;
constexpr int64_t kTransactionId = 1;  // Nothing that a client watches ever changes.

void AppendSized(std::string_view bytes, Buffer& out) {
  out.AppendBigEndian(static_cast<int32_t>(bytes.size()));
  out.Append(bytes);
}

}  // namespace

class DiscoveryEndpoint::Conversation final : public Protocol {
 public:
  Conversation(DiscoveryEndpoint& endpoint, Connection& connection) : endpoint_(endpoint), connection_(connection) {}

  size_t Consume(std::string_view bytes) override {
    const size_t size = bytes.size();
    while (bytes.size() >= 4 && !closed_ && !connection_.IsOverloaded()) {
      const size_t length = LoadBigEndian<uint32_t>(bytes.data());
      if (length > kMaxPacketBytes) {
        RefuseOrAnswerWord(bytes.substr(0, 4));
      } else if (length > bytes.size() - 4) {
        break;
      } else {
        ByteReader packet(bytes.substr(4, length));
        connected_ ? Answer(packet) : Connect(packet);
        bytes.remove_prefix(4 + length);
      }
    }
    if (closed_) connection_.Close();
    return size - bytes.size();
  }

 private:
  void RefuseOrAnswerWord(std::string_view word) {
    closed_ = true;
    if (!connected_ && word == "ruok") return connection_.Send("imok");
    LogWarning("closing the connection from {}: '{}' does not begin a ZooKeeper packet", connection_.peer(),
               Printable(word));
  }

  void Send(const Buffer& packet) { connection_.Send(ToBigEndian(static_cast<int32_t>(packet.size())), packet.view()); }

  void Connect(ByteReader& in) {
    in.Bytes(12);  // The protocol's version, and the last transaction seen.
    int32_t timeout = std::max(in.BigEndian<int32_t>(), kMinSessionMillis);
    auto session = in.BigEndian<int64_t>();
    in.Bytes(std::max(in.BigEndian<int32_t>(), 0));
    connected_ = true;
    closed_ = !in.ok();
    if (closed_) return LogWarning("closing the connection from {}: its first packet is malformed", connection_.peer());

    if (session == 0) {
      session = endpoint_.next_session_++;
    } else if (session < endpoint_.first_session_ || session >= endpoint_.next_session_) {
      session = timeout = 0;
      closed_ = true;
    }
    Buffer out;
    out.AppendBigEndian(int32_t{0});
    out.AppendBigEndian(timeout);
    out.AppendBigEndian(session);
    AppendSized(std::string(kPasswordLength, '\0'), out);
    if (!in.empty()) out.AppendBigEndian(uint8_t{0});  // Clients leave a server that calls itself read-only.
    Send(out);
  }

  void Answer(ByteReader& in) {
    const auto request_id = in.BigEndian<int32_t>();
    const auto operation = static_cast<Operation>(in.BigEndian<int32_t>());
    Buffer body;
    Outcome outcome = Perform(operation, in, body);
    if (!in.ok()) outcome = Outcome::kMalformed;
    Buffer out;
    out.AppendBigEndian(request_id);
    out.AppendBigEndian(kTransactionId);
    out.AppendBigEndian(static_cast<int32_t>(outcome));
    if (outcome == Outcome::kOk) out.Append(body.view());
    Send(out);
  }

  Outcome Perform(Operation operation, ByteReader& in, Buffer& out) {
    switch (operation) {
      case Operation::kExists:
      case Operation::kGetData:
      case Operation::kGetChildren:
      case Operation::kGetChildrenWithStat:
        return Read(operation, in.Bytes(in.BigEndian<uint32_t>()), out);
      case Operation::kSync:
        AppendSized(in.Bytes(in.BigEndian<uint32_t>()), out);
        return Outcome::kOk;
      case Operation::kClose:
        closed_ = true;
        return Outcome::kOk;
      case Operation::kPing:
      case Operation::kAuthenticate:
      case Operation::kSetWatches:
      case Operation::kSetWatchesAgain:
        return Outcome::kOk;
    }
    return Outcome::kReadOnly;
  }

  Outcome Read(Operation operation, std::string_view path, Buffer& out) const {
    const std::optional<ZnodeTree::Node> node = endpoint_.tree_.Find(path);
    if (!node) return Outcome::kNoNode;
    if (operation == Operation::kGetData) {
      AppendSized(node->data, out);
    } else if (operation != Operation::kExists) {
      out.AppendBigEndian(static_cast<int32_t>(node->children.size()));
      for (const std::string& child : node->children) AppendSized(child, out);
    }
    if (operation != Operation::kGetChildren) AppendStat(*node, out);
    return Outcome::kOk;
  }

  void AppendStat(const ZnodeTree::Node& node, Buffer& out) const {
    const int64_t time = endpoint_.tree_.created_millis();
    for (const int64_t created_or_changed : {kTransactionId, kTransactionId, time, time}) {
      out.AppendBigEndian(created_or_changed);
    }
    out.Append(std::string(20, '\0'));  // Three versions, and no owning session.
    out.AppendBigEndian(static_cast<int32_t>(node.data.size()));
    out.AppendBigEndian(static_cast<int32_t>(node.children.size()));
    out.AppendBigEndian(kTransactionId);
  }

  DiscoveryEndpoint& endpoint_;
  Connection& connection_;
  bool connected_ = false;
  bool closed_ = false;
};

DiscoveryEndpoint::DiscoveryEndpoint(const ZnodeTree& tree)
    : tree_(tree), first_session_(tree.created_millis() << 16), next_session_(first_session_) {}

std::unique_ptr<Protocol> DiscoveryEndpoint::NewConversation(Connection& connection) {
  return std::make_unique<Conversation>(*this, connection);
}

}  // namespace kasatka
