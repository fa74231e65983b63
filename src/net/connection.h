#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/caller.h"
#include "base/status.h"

namespace kasatka {

class Wrapping;

// There is always room for a request or a reply of this size.
inline constexpr size_t kSmallMessageBytes = 32 << 10;

// Where the answers to a client go. Safe for any number of threads, and no call waits for the network.
class Outlet {
 public:
  virtual ~Outlet() = default;

  // Sends the two parts one after the other; when the calling thread's Cork goes, if they are small.
  virtual void Send(std::string_view head, std::string_view tail = {}) = 0;
  // The same, for a tail that is in pieces.
  virtual void SendPieces(std::string_view head, std::span<const std::string_view> tail);

  // The load is the bytes of replies not yet out, and of what is added here for requests not yet answered.
  // Nothing is read from an overloaded connection, so a client that does not keep up slows only itself.
  virtual void AddLoad(int64_t bytes) = 0;

  // Whether the server can afford to buffer a request or a reply of this size. If not, it soon drops the clients that
  // are slow with theirs.
  virtual bool HasRoomFor(size_t bytes) = 0;

  // The client's address, for messages.
  virtual const std::string& peer() const = 0;
  std::string_view host() const { return std::string_view(peer()).substr(0, peer().rfind(':')); }

  // Set before its first call, if at all.
  Caller caller;
};

// A connection on an event loop, most often a client's to us.
class Connection : public Outlet, public std::enable_shared_from_this<Connection> {
 public:
  // Calls `then` on the event loop once all that was sent is out, with false if it never will be.
  virtual void WhenSent(std::move_only_function<void(bool)> then) = 0;

  // Takes no more requests, and closes once what has been sent is out.
  virtual void Close() = 0;
  // Closes at once, and discards what is not yet out.
  virtual void Drop() = 0;

  // For Protocol::Consume only, which should stop if so.
  virtual bool IsOverloaded() = 0;

  // For Protocol::Consume only, which must then return. What it sends from now on is wrapped, and what it leaves
  // unconsumed comes again unwrapped.
  virtual void Wrap(std::unique_ptr<Wrapping> wrapping) = 0;

  // For a client that has yet to prove who it is. It is dropped after a few kilobytes or seconds, unless that has
  // ended.
  virtual void BeginProbation() = 0;
  virtual void EndProbation() = 0;

  bool is_tls = false;  // Set before its protocol sees a byte.
};

// The server's side of one connection's conversation. It is called on the connection's event loop, under a Cork.
class Protocol {
 public:
  virtual ~Protocol() = default;

  // Returns how many bytes it has dealt with. The rest come again, with more or once the load has fallen.
  virtual size_t Consume(std::string_view bytes) = 0;

  // Instead of any Consume, if the server cannot take the connection. It may send the reason.
  virtual void TurnAway(const Status& /*why*/) {}

  // The connection is about to end, since its bytes cannot be unwrapped or it has failed its probation.
  virtual void NoteFailure(const Status& /*why*/) {}
};

// The protocol is destroyed with its connection, once that has ended and nobody holds it.
using ProtocolFactory = std::function<std::unique_ptr<Protocol>(Connection&)>;

}  // namespace kasatka
