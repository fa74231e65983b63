#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/clock.h"
#include "base/status.h"
#include "kasatka/client_options.h"
#include "model/server_name.h"

namespace kasatka::client {

// A TCP connection whose calls block until a deadline or a cancellation. Of no use after an error.
class Socket {
 public:
  explicit Socket(const ClientOptions& options);
  ~Socket();

  Status Connect(const ServerName& server, Instant deadline);
  Status Write(std::string_view bytes, Instant deadline);
  Status Read(std::span<char> bytes, Instant deadline);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kasatka::client
