#include "client/socket.h"

// Asio needs <utility> first.
#include <utility>
// clang-format off
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
// clang-format on

#include "client/transport.h"

namespace kasatka::client {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

struct Socket::Impl {
  explicit Impl(const ClientOptions& client_options) : options(client_options) {}

  auto Completion() {
    return [this](const error_code& error, const auto& /*result*/) { outcome = error; };
  }

  // Runs the one operation that was started with Completion().
  Status Await(Instant deadline) {
    context.restart();
    while (!context.stopped()) {
      const auto left = std::chrono::ceil<Milliseconds>(deadline - options.clock->Now());
      if (options.cancelled()) return Abandon(Cancelled());
      if (left <= Milliseconds(0)) return Abandon(Error(Code::kTimedOut, "no answer in time"));
      context.run_for(std::min(left, kCancelPollInterval));
    }
    if (outcome == asio::error::eof) return Error(Code::kUnavailable, "the server closed the connection");
    return outcome ? Status(Code::kUnavailable, outcome.message()) : Status();
  }

  // The operation must end before its caller's buffer does.
  Status Abandon(Status reason) {
    socket.close(outcome);
    context.run();
    return reason;
  }

  const ClientOptions& options;
  asio::io_context context{1};
  asio::basic_stream_socket<tcp, asio::io_context::executor_type> socket{context};
  error_code outcome;
};

Socket::Socket(const ClientOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Socket::~Socket() = default;

Status Socket::Connect(const ServerName& server, Instant deadline) {
  error_code error;
  asio::ip::basic_resolver<tcp, asio::io_context::executor_type> resolver(impl_->context);
  const auto endpoints = resolver.resolve(server.host, std::to_string(server.port), resolver.numeric_service, error);
  if (error) return {Code::kUnavailable, error.message()};
  asio::async_connect(impl_->socket, endpoints, impl_->Completion());
  RETURN_IF_ERROR(impl_->Await(deadline));
  impl_->socket.set_option(tcp::no_delay(true), error);
  return {};
}

Status Socket::Write(std::string_view bytes, Instant deadline) {
  asio::async_write(impl_->socket, asio::buffer(bytes.data(), bytes.size()), impl_->Completion());
  return impl_->Await(deadline);
}

Status Socket::Read(std::span<char> bytes, Instant deadline) {
  asio::async_read(impl_->socket, asio::buffer(bytes.data(), bytes.size()), impl_->Completion());
  return impl_->Await(deadline);
}

}  // namespace kasatka::client
