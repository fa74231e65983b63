#include "net/tcp_server.h"

#include <sys/socket.h>

#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <thread>
#include <vector>

#include "base/buffer.h"
#include "base/cork.h"
#include "base/logging.h"
#include "base/mutex.h"
#include "base/settings.h"
#include "base/thread_pool.h"

namespace kasatka {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using LoopExecutor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<Tcp, LoopExecutor>;

constexpr size_t kMinReadBytes = 8 * kKiB;
constexpr size_t kMaxKeptBufferBytes = 4 * kMiB;
constexpr size_t kMaxCorkedBytes = 32 * kKiB;  // Past this, a copy costs more than the system call that it saves.
constexpr int64_t kMinLoadBytes = 256 * kKiB;  // For each connection.
constexpr int64_t kMaxLoadBytes = 64 * kMiB;
constexpr Milliseconds kAcceptRetryDelay{100};

struct LoadShares {
  int64_t EachBytes() const {
    return std::clamp(total_bytes / connections.load(std::memory_order_relaxed), kMinLoadBytes, kMaxLoadBytes);
  }

  int64_t total_bytes = 0;
  std::atomic<int64_t> connections = 0;
};

// Reads on its event loop. Writes on whichever thread has a reply, which saves waking the loop.
class TcpConnection final : public Connection {
 public:
  TcpConnection(Socket socket, std::string peer, LoadShares& shares)
      : socket_(std::move(socket)), peer_(std::move(peer)), shares_(shares) {
    ++shares_.connections;
  }
  TcpConnection(const TcpConnection&) = delete;
  TcpConnection& operator=(const TcpConnection&) = delete;
  ~TcpConnection() override { --shares_.connections; }

  void Start(const ProtocolFactory& factory) {
    protocol_ = factory(*this);
    OnLoop([this] { Read(shared_from_this()); });
  }

  const std::string& peer() const override { return peer_; }
  bool IsOverloaded() override {
    return overloaded_ |= load_.load() >= kMinLoadBytes && load_.load() >= shares_.EachBytes();
  }

  void AddLoad(int64_t bytes) override {
    const int64_t load = load_.fetch_add(bytes) + bytes;
    if (paused_.load() && load < shares_.EachBytes() / 2 && paused_.exchange(false)) {
      OnLoop([this] { Consume(shared_from_this()); });
    }
  }

  void Send(std::string_view head, std::string_view tail) override {
    {
      const MutexLock lock(mu_);
      if (broken_) return;
      if (!awaiting_room_ && unsent().size() + head.size() + tail.size() > kMaxCorkedBytes) return Write(head, tail);
      out_.Append(head);
      out_.Append(tail);
      if (awaiting_room_) return CountUnsent();
      if (std::exchange(flush_deferred_, true)) return;
    }
    Cork::Defer([self = shared_from_this(), this] {
      const MutexLock lock(mu_);
      flush_deferred_ = false;
      if (!awaiting_room_) Write({}, {});
    });
  }

  void Close() override {
    const MutexLock lock(mu_);
    closing_ = true;
    if (!awaiting_room_) Write({}, {});
  }

 private:
  using Self = std::shared_ptr<Connection>;

  void OnLoop(Task task) {
    asio::post(socket_.get_executor(), [self = shared_from_this(), task = std::move(task)]() mutable { task(); });
  }

  void Read(Self self) {
    in_.Reserve(in_.size() + kMinReadBytes);
    socket_.async_read_some(asio::buffer(in_.data() + in_.size(), in_.capacity() - in_.size()),
                            [self = std::move(self), this](const ErrorCode& error, size_t count) mutable {
                              if (error) return;
                              in_.Extend(count);
                              Consume(std::move(self));
                            });
  }

  void Consume(Self self) {
    const bool filled = in_.size() == in_.capacity();
    size_t consumed = in_.size();  // While closing we read on, since unread bytes would reset the connection.
    if (!closing_) {
      const Cork cork;
      consumed = protocol_->Consume(in_.view());
    }
    const size_t left = in_.size() - consumed;
    if (left == 0) {
      in_.ClearAndLimit(kMaxKeptBufferBytes);
    } else if (consumed > 0) {
      std::memmove(in_.data(), in_.data() + consumed, left);
      in_.Truncate(left);
    }
    if (filled && in_.capacity() < kMaxKeptBufferBytes / 16) in_.Reserve(2 * in_.capacity());

    // If the protocol stopped for the load, whole requests may be left, and no more bytes need come.
    if (!IsOverloaded()) return Read(std::move(self));
    overloaded_ = false;
    paused_ = true;
    AddLoad(0);
  }

  std::string_view unsent() const REQUIRES(mu_) { return out_.view().substr(sent_); }

  // Writes what is waiting and then these, and keeps whatever the socket does not take.
  void Write(std::string_view head, std::string_view tail) REQUIRES(mu_) {
    std::array<iovec, 3> parts{};
    for (size_t i = 0; const std::string_view part : {unsent(), head, tail}) {
      parts[i++] = {const_cast<char*>(part.data()), part.size()};
    }
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const bool has_bytes = !broken_ && unsent().size() + head.size() + tail.size() > 0;
    const ssize_t result = has_bytes ? sendmsg(socket_.native_handle(), &message, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    broken_ |= result < 0 && errno != EAGAIN && errno != EINTR;

    size_t written = broken_ ? SIZE_MAX : std::max<ssize_t>(result, 0);
    const auto take = [&](size_t size) { return std::exchange(written, written - std::min(written, size)) - written; };
    sent_ += take(unsent().size());
    if (unsent().empty()) {
      out_.ClearAndLimit(kMaxKeptBufferBytes);
      sent_ = 0;
    } else if (sent_ > unsent().size()) {
      std::memcpy(out_.data(), unsent().data(), unsent().size());
      out_.Truncate(out_.size() - std::exchange(sent_, 0));
    }
    out_.Append(head.substr(take(head.size())));
    out_.Append(tail.substr(take(tail.size())));
    CountUnsent();

    if (!out_.empty()) return AwaitRoom();
    if (closing_) shutdown(socket_.native_handle(), SHUT_WR);
  }

  void CountUnsent() REQUIRES(mu_) {
    const auto bytes = static_cast<int64_t>(unsent().size());
    if (bytes != counted_) AddLoad(bytes - std::exchange(counted_, bytes));
  }

  void AwaitRoom() REQUIRES(mu_) {
    awaiting_room_ = true;
    OnLoop([this] {
      socket_.async_wait(Socket::wait_write, [self = shared_from_this(), this](const ErrorCode& error) {
        const MutexLock lock(mu_);
        awaiting_room_ = false;
        broken_ |= error.failed();
        Write({}, {});
      });
    });
  }

  Socket socket_;
  const std::string peer_;
  LoadShares& shares_;
  std::unique_ptr<Protocol> protocol_;
  Buffer in_;
  bool overloaded_ = false;  // At any time during this round of Consume().

  std::atomic<int64_t> load_ = 0;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> closing_ = false;

  Mutex mu_;
  Buffer out_ GUARDED_BY(mu_);
  size_t sent_ GUARDED_BY(mu_) = 0;
  int64_t counted_ GUARDED_BY(mu_) = 0;
  bool flush_deferred_ GUARDED_BY(mu_) = false;
  bool awaiting_room_ GUARDED_BY(mu_) = false;
  bool broken_ GUARDED_BY(mu_) = false;
};

StatusOr<asio::ip::address> ParseAddress(const std::string& text) {
  ErrorCode error;
  asio::ip::address address = asio::ip::make_address(text == "localhost" ? "127.0.0.1" : text, error);
  if (error) return Error(Code::kInvalidArgument, "'{}' is not an IP address", Printable(text));
  return address;
}

}  // namespace

struct TcpServer::State {
  struct Port {
    Port(const LoopExecutor& loop, ProtocolFactory make) : acceptor(loop), retry(loop), factory(std::move(make)) {}

    asio::basic_socket_acceptor<Tcp, LoopExecutor> acceptor;
    asio::steady_timer retry;
    ProtocolFactory factory;
  };

  void Accept(Port& port) {
    const LoopExecutor loop = loops[next_loop++ % loops.size()].get_executor();
    port.acceptor.async_accept(loop, [this, &port](ErrorCode error, Socket socket) {
      if (error) {
        LogWarning("cannot accept a connection: {}", error.message());
        port.retry.expires_after(kAcceptRetryDelay);
        return port.retry.async_wait([this, &port](const ErrorCode& /*error*/) { Accept(port); });
      }
      socket.set_option(Tcp::no_delay(true), error);
      socket.set_option(Socket::keep_alive(true), error);
      const Tcp::endpoint peer = socket.remote_endpoint(error);
      std::make_shared<TcpConnection>(std::move(socket), fmt::format("{}:{}", peer.address().to_string(), peer.port()),
                                      load_shares)
          ->Start(port.factory);
      Accept(port);
    });
  }

  LoadShares load_shares;
  std::deque<asio::io_context> loops;
  std::deque<Port> ports;
  std::vector<std::thread> threads;
  size_t next_loop = 0;
};

TcpServer::TcpServer(size_t loop_count, int64_t max_load_bytes) : state_(std::make_unique<State>()) {
  state_->load_shares.total_bytes = max_load_bytes;
  for (size_t i = 0; i < loop_count; ++i) state_->loops.emplace_back(1);
}

TcpServer::~TcpServer() { Stop(); }

Status TcpServer::Listen(const std::string& address, uint16_t port, ProtocolFactory factory) {
  ASSIGN_OR_RETURN(const asio::ip::address parsed, ParseAddress(address));
  const Tcp::endpoint endpoint(parsed, port);
  auto& acceptor = state_->ports.emplace_back(state_->loops.front().get_executor(), std::move(factory)).acceptor;
  ErrorCode error;
  acceptor.open(endpoint.protocol(), error);
  if (!error) acceptor.set_option(Socket::reuse_address(true), error);
  if (!error) acceptor.bind(endpoint, error);
  if (!error) acceptor.listen(Socket::max_listen_connections, error);
  if (!error) return {};
  return Error(Code::kIoError, "cannot listen on {}:{}: {}{}", address, port, error.message(),
               error == asio::error::address_in_use ? "; stop what uses it, or move ours with --port-offset" : "");
}

void TcpServer::Start() {
  for (State::Port& port : state_->ports) state_->Accept(port);
  for (asio::io_context& loop : state_->loops) {
    state_->threads.emplace_back([&loop] {
      NameThisThread("loop");
      loop.get_executor().on_work_started();
      loop.run();
    });
  }
}

void TcpServer::Stop() {
  for (asio::io_context& loop : state_->loops) loop.stop();
  for (std::thread& thread : std::exchange(state_->threads, {})) thread.join();
  for (State::Port& port : state_->ports) {
    ErrorCode ignored;
    port.acceptor.close(ignored);
  }
}

StatusOr<bool> IsLoopback(const std::string& address) {
  ASSIGN_OR_RETURN(const asio::ip::address parsed, ParseAddress(address));
  return parsed.is_loopback();
}

std::string HostName() { return asio::ip::host_name(); }

}  // namespace kasatka
