#include "net/tcp_connection.h"

#include <absl/container/inlined_vector.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <climits>

#include "base/buffer.h"
#include "base/cork.h"
#include "base/logging.h"
#include "base/mutex.h"
#include "base/settings.h"
#include "base/text.h"

namespace kasatka {
namespace {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Pieces = std::span<const std::string_view>;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

constexpr size_t kMinReadBytes = 8 * kKiB;
constexpr size_t kMaxKeptBufferBytes = 4 * kMiB;
constexpr size_t kLeastBytesPerLook = kMiB;    // A client that moves less is slow.
constexpr size_t kMaxCorkedBytes = 32 * kKiB;  // Past this, a copy costs more than the system call that it saves.

constexpr size_t kProbationBytes = 24 * kKiB;  // Room for a chain of certificates, or a ticket with many groups.
constexpr size_t kMostDiscardedBytes = kMiB;   // After a refusal, which its client may read only once it has sent all.
constexpr std::chrono::seconds kProbationTime{10};

// Reads on its event loop. Writes on whichever thread has a reply, which saves waking the loop.
class TcpConnection final : public Connection, public Occupancy::Occupant {
 public:
  TcpConnection(Socket socket, Wrappings wrappings, std::string peer, Occupancy& occupancy)
      : socket_(std::move(socket)),
        peer_(std::move(peer)),
        occupancy_(occupancy),
        watch_(socket_.get_executor()),
        probation_(socket_.get_executor()),
        is_wrapped_(!wrappings.empty()),
        wrappings_(std::move(wrappings)) {}
  TcpConnection(const TcpConnection&) = delete;
  TcpConnection& operator=(const TcpConnection&) = delete;
  ~TcpConnection() override {
    occupancy_.Remove(*this);
    occupancy_.NoteBuffer(in_counted_, 0);
    occupancy_.NoteBuffer(out_counted_, 0);
  }

  Status Start(const ProtocolFactory& factory) {
    protocol_ = factory(*this);
    Status admitted = occupancy_.Admit(*this, SystemClock().Now());
    if (admitted.ok()) {
      OnLoop([this] { Read(shared_from_this()); });
    } else {
      protocol_->TurnAway(admitted);
    }
    return admitted;
  }

  const std::string& peer() const override { return peer_; }

  bool IsOverloaded() override {
    const int64_t load = load_.load();
    return overloaded_ |= std::cmp_greater_equal(load, kSmallMessageBytes) && load >= occupancy_.LoadShare();
  }

  void AddLoad(int64_t bytes) override {
    const int64_t load = load_.fetch_add(bytes) + bytes;
    if (paused_.load() && load < occupancy_.LoadShare() / 2 && paused_.exchange(false)) {
      OnLoop([this] { Consume(shared_from_this()); });
    }
  }

  bool HasRoomFor(size_t bytes) override {
    return bytes <= kSmallMessageBytes || occupancy_.HasRoom(bytes + out_counted_, in_counted_);
  }

  std::optional<Instant> SilentSince() const override {
    const Instant heard_at = heard_at_.load(std::memory_order_relaxed);
    if (on_probation_) return heard_at - std::chrono::years(10);  // So that a flood of strangers drops only its own.
    return load_ > unsent_counted_ ? std::nullopt : std::optional(heard_at);
  }

  // Whatever waits for the socket then ends, and lets go of the connection.
  void Drop() override {
    const linger discard_unsent{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket_.native_handle(), SOL_SOCKET, SO_LINGER, &discard_unsent, sizeof discard_unsent);
    closing_ = true;
    shutdown(socket_.native_handle(), SHUT_RDWR);
  }

  void Send(std::string_view head, std::string_view tail) override { SendPieces(head, {&tail, 1}); }

  void SendPieces(std::string_view head, Pieces tail) override {
    size_t size = head.size();
    for (const std::string_view piece : tail) size += piece.size();
    {
      const MutexLock lock(mu_);
      if (broken_) return;
      const bool is_large = unsent().size() + to_wrap_.size() + size > kMaxCorkedBytes;
      if (!wrappings_.empty() && (is_large || awaiting_room_))
        WrapWaiting(std::exchange(head, {}), std::exchange(tail, {}));
      if (is_large && !awaiting_room_) return Write(head, tail);
      Buffer& waiting = wrappings_.empty() ? out_ : to_wrap_;
      waiting.Append(head);
      for (const std::string_view piece : tail) waiting.Append(piece);
      if (awaiting_room_) return CountUnsent();
      if (std::exchange(flush_deferred_, true)) return;
    }
    Cork::Defer([self = shared_from_this(), this] {
      const MutexLock lock(mu_);
      flush_deferred_ = false;
      if (!awaiting_room_) Write({}, {});
    });
  }

  void WhenSent(std::move_only_function<void(bool)> then) override {
    OnLoop([this, then = std::move(then)]() mutable {
      bool is_waiting = false;
      bool is_open = false;
      {
        const MutexLock lock(mu_);
        is_open = !broken_ && !closing_;
        is_waiting = is_open && awaiting_room_;
      }
      if (!is_waiting) return then(is_open);
      socket_.async_wait(Socket::wait_write, [self = shared_from_this(), then = std::move(then)](
                                                 const ErrorCode&) mutable { self->WhenSent(std::move(then)); });
    });
  }

  void Close() override {
    const MutexLock lock(mu_);
    closing_ = true;
    if (!awaiting_room_) Write({}, {});
  }

  void Wrap(std::unique_ptr<Wrapping> wrapping) override {
    const MutexLock lock(mu_);
    if (!to_wrap_.empty()) WrapWaiting({}, {});
    wrappings_.Add(std::move(wrapping));
    is_wrapped_ = true;
    has_new_wrapping_ = true;
  }

  void BeginProbation() override {
    on_probation_ = true;
    OnLoop([this] {
      probation_.expires_after(kProbationTime);
      probation_.async_wait([this, weak = weak_from_this()](const ErrorCode& /*error*/) {
        const Self self = weak.lock();
        if (self != nullptr && on_probation_) FailProbation(fmt::format("{} seconds", kProbationTime.count()));
      });
    });
  }

  void EndProbation() override { on_probation_ = false; }

 private:
  using Self = std::shared_ptr<Connection>;

  void OnLoop(Task task) {
    asio::post(socket_.get_executor(), [self = shared_from_this(), task = std::move(task)]() mutable { task(); });
  }

  void Read(Self self) {
    in_.Reserve(in_.size() + kMinReadBytes);
    CountBuffer(in_, in_counted_);
    socket_.async_read_some(asio::buffer(in_.data() + in_.size(), in_.capacity() - in_.size()),
                            [self = std::move(self), this](const ErrorCode& error, size_t count) mutable {
                              if (error == asio::error::operation_aborted) return ReadIntoLess(std::move(self));
                              if (error) return;
                              in_.Extend(count);
                              received_ += count;
                              received_in_all_ += count;
                              const bool filled = in_.size() == in_.capacity();
                              if (is_wrapped_ && !closing_) UnwrapEnd(count, &Wrappings::Unwrap);
                              Consume(std::move(self), filled);
                            });
  }

  // Replaces the last bytes that have come with what they hold.
  void UnwrapEnd(size_t count, decltype(&Wrappings::Unwrap) unwrap) {
    thread_local Buffer wire;
    wire.Assign(in_.view().substr(in_.size() - count));
    in_.Truncate(in_.size() - count);
    Status status;
    {
      const MutexLock lock(mu_);
      const size_t before = out_.size();
      status = (wrappings_.*unwrap)(wire.view(), in_, out_);
      if (out_.size() > before && !awaiting_room_) Write({}, {});
    }
    wire.ClearAndLimit(kMaxKeptBufferBytes);
    if (status.ok()) return;
    protocol_->NoteFailure(status);
    Close();
  }

  void FailProbation(std::string_view allowance) {
    if (!closing_)
      protocol_->NoteFailure(Error(Code::kUnauthenticated, "it did not authenticate within {}", allowance));
    Drop();
  }

  void ReadIntoLess(Self self) {
    if (in_.size() < in_.capacity() / 4) {
      Buffer smaller;
      smaller.Append(in_.view());
      in_.Swap(smaller);
    }
    Read(std::move(self));
  }

  void Offer() {
    size_t consumed = in_.size();  // While closing we read on, since unread bytes would reset the connection.
    if (!closing_) {
      const Cork cork;
      consumed = protocol_->Consume(in_.view());
    }
    if (consumed > 0 && !closing_) heard_at_.store(SystemClock().Now(), std::memory_order_relaxed);
    const size_t left = in_.size() - consumed;
    if (left == 0) {
      Empty(in_);
    } else if (consumed > 0) {
      std::memmove(in_.data(), in_.data() + consumed, left);
      in_.Truncate(left);
    }
  }

  void Consume(Self self, bool filled = false) {
    Offer();
    while (std::exchange(has_new_wrapping_, false)) {
      UnwrapEnd(in_.size(), &Wrappings::UnwrapEarly);
      Offer();
    }
    if (on_probation_ && received_in_all_ > (closing_ ? kMostDiscardedBytes : kProbationBytes)) {
      return FailProbation(FormatByteSize(kProbationBytes));
    }
    if (filled && in_.capacity() < kMaxKeptBufferBytes / 16 && occupancy_.HasPlenty()) in_.Reserve(2 * in_.capacity());

    // If the protocol stopped for the load, whole requests may be left, and no more bytes need come.
    if (!IsOverloaded()) return Read(std::move(self));
    CountBuffer(in_, in_counted_);
    overloaded_ = false;
    paused_ = true;
    AddLoad(0);
  }

  std::string_view unsent() const REQUIRES(mu_) { return out_.view().substr(sent_); }

  void WrapWaiting(std::string_view head, Pieces tail) REQUIRES(mu_) {
    absl::InlinedVector<std::string_view, 3> parts{to_wrap_.view(), head};
    parts.insert(parts.end(), tail.begin(), tail.end());
    if (!wrappings_.Wrap(parts, out_).ok()) {
      broken_ = true;
      Drop();
    }
    to_wrap_.Clear();
  }

  // Writes what is waiting and then these, and keeps whatever the socket does not take.
  void Write(std::string_view head, Pieces tail) REQUIRES(mu_) {
    if (!to_wrap_.empty()) WrapWaiting({}, {});
    absl::InlinedVector<iovec, 3> parts;
    const auto add = [&](std::string_view part) {
      if (!part.empty() && parts.size() < IOV_MAX) parts.push_back({const_cast<char*>(part.data()), part.size()});
    };
    add(unsent());
    add(head);
    std::ranges::for_each(tail, add);
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const bool has_bytes = !broken_ && !parts.empty();
    const ssize_t result = has_bytes ? sendmsg(socket_.native_handle(), &message, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    broken_ |= result < 0 && errno != EAGAIN && errno != EINTR;

    written_ += std::max<ssize_t>(result, 0);
    size_t written = broken_ ? SIZE_MAX : std::max<ssize_t>(result, 0);
    const auto take = [&](size_t size) { return std::exchange(written, written - std::min(written, size)) - written; };
    sent_ += take(unsent().size());
    if (unsent().empty()) {
      Empty(out_);
      sent_ = 0;
      has_drained_ = true;
    } else if (sent_ > unsent().size()) {
      std::memcpy(out_.data(), unsent().data(), unsent().size());
      out_.Truncate(out_.size() - std::exchange(sent_, 0));
    }
    out_.Append(head.substr(take(head.size())));
    for (const std::string_view piece : tail) out_.Append(piece.substr(take(piece.size())));
    CountUnsent();

    if (!out_.empty()) return AwaitRoom();
    if (!closing_) return;
    if (!wrappings_.empty() && !std::exchange(has_ended_, true)) {
      wrappings_.End(out_);
      return Write({}, {});
    }
    shutdown(socket_.native_handle(), SHUT_WR);
  }

  void CountUnsent() REQUIRES(mu_) {
    CountBuffer(out_, out_counted_);
    const auto bytes = static_cast<int64_t>(unsent().size());
    if (bytes != unsent_counted_) AddLoad(bytes - unsent_counted_.exchange(bytes));
  }

  void AwaitRoom() REQUIRES(mu_) {
    awaiting_room_ = true;
    OnLoop([this] {
      socket_.async_wait(Socket::wait_write, [self = shared_from_this(), this](const ErrorCode& error) {
        const MutexLock lock(mu_);
        awaiting_room_ = false;
        broken_ |= error.failed() && error != asio::error::operation_aborted;
        Write({}, {});
      });
    });
  }

  void Empty(Buffer& buffer) const {
    const bool may_keep = buffer.capacity() <= kSmallMessageBytes || occupancy_.HasPlenty();
    buffer.ClearAndLimit(may_keep ? kMaxKeptBufferBytes : 0);
  }

  void CountBuffer(const Buffer& buffer, std::atomic<int64_t>& counted) {
    const auto bytes = static_cast<int64_t>(buffer.capacity() > kSmallMessageBytes ? buffer.capacity() : 0);
    if (bytes == counted.load(std::memory_order_relaxed)) return;
    occupancy_.NoteBuffer(counted.exchange(bytes), bytes);
    if (bytes > 0 && !watched_.exchange(true)) OnLoop([this] { WatchBuffers(); });
  }

  // While they are large: gives them back once they are idle, and drops a slow client if others lack the room.
  void WatchBuffers() {
    received_ = 0;
    {
      const MutexLock lock(mu_);
      has_drained_ = unsent().empty();
      written_ = 0;
    }
    watch_.expires_after(Occupancy::kPatience);
    watch_.async_wait([this, weak = weak_from_this(), heard_at = heard_at_.load(), was_receiving = !in_.empty(),
                       shortages = occupancy_.shortages()](const ErrorCode& /*error*/) {
      if (const Self self = weak.lock()) {
        LookAtBuffers(heard_at_.load() == heard_at, was_receiving, occupancy_.shortages() != shortages);
      }
    });
  }

  void LookAtBuffers(bool was_silent, bool was_receiving, bool is_short) {
    bool is_slow = was_silent && was_receiving && !paused_ && !in_.empty() && received_ < kLeastBytesPerLook;
    {
      const MutexLock lock(mu_);
      is_slow |= !has_drained_ && written_ < kLeastBytesPerLook;
      if (was_silent && out_.empty()) out_.ClearAndLimit(kSmallMessageBytes);
      CountUnsent();
    }
    if (is_slow && is_short) {
      LogWarning("dropping the connection from {}: it is slow to send or to read, and others need its {} of memory",
                 peer_, FormatByteSize(in_counted_ + out_counted_));
      return Drop();
    }
    ErrorCode ignored;
    if (was_silent && in_counted_ > 0) socket_.cancel(ignored);  // The read has the buffer.
    watched_ = false;
    if (in_counted_ + out_counted_ > 0 && !watched_.exchange(true)) WatchBuffers();
  }

  Socket socket_;
  const std::string peer_;
  Occupancy& occupancy_;
  asio::steady_timer watch_;
  asio::steady_timer probation_;
  std::unique_ptr<Protocol> protocol_;
  Buffer in_;
  size_t received_ = 0;  // Since the last look.
  size_t received_in_all_ = 0;
  bool is_wrapped_;
  bool has_new_wrapping_ = false;
  bool overloaded_ = false;  // At any time during this round of Consume().

  std::atomic<int64_t> load_ = 0;
  std::atomic<int64_t> unsent_counted_ = 0;  // In the load.
  std::atomic<int64_t> in_counted_ = 0;      // In the occupancy, as is the next.
  std::atomic<int64_t> out_counted_ = 0;
  std::atomic<Instant> heard_at_ = SystemClock().Now();  // The last whole request.
  std::atomic<bool> watched_ = false;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> on_probation_ = false;

  Mutex mu_;
  Wrappings wrappings_ GUARDED_BY(mu_);
  Buffer to_wrap_ GUARDED_BY(mu_);  // Small replies, which then share a record.
  bool has_ended_ GUARDED_BY(mu_) = false;
  Buffer out_ GUARDED_BY(mu_);
  size_t sent_ GUARDED_BY(mu_) = 0;
  bool has_drained_ GUARDED_BY(mu_) = true;  // At any time since the last look.
  size_t written_ GUARDED_BY(mu_) = 0;
  bool flush_deferred_ GUARDED_BY(mu_) = false;
  bool awaiting_room_ GUARDED_BY(mu_) = false;
  bool broken_ GUARDED_BY(mu_) = false;
};

}  // namespace

Status ServeConnection(asio::io_context& loop, OpenSocket socket, std::string peer, Occupancy& occupancy,
                       const ProtocolFactory& factory) {
  Socket adopted(loop.get_executor());
  ErrorCode error;
  adopted.assign(asio::ip::tcp::v6(), socket.descriptor, error);  // Nothing that is done with it depends on the family.
  if (!error)
    return std::make_shared<TcpConnection>(std::move(adopted), std::move(socket.wrappings), std::move(peer), occupancy)
        ->Start(factory);
  close(socket.descriptor);
  return Error(Code::kIoError, "cannot serve {}: {}", peer, error.message());
}

}  // namespace kasatka
