#pragma once

#include <string>
#include <string_view>

#include "net/connection.h"
#include "support/manual_executor.h"

namespace kasatka::fuzz {

struct Transcript {
  bool operator==(const Transcript&) const = default;

  std::string sent;  // By the server.
  bool closed = false;
};

// Hands `bytes` to a new connection in pieces of this size, as an event loop would, and runs `workers` after each.
Transcript Converse(const ProtocolFactory& factory, std::string_view bytes, size_t piece_bytes,
                    ManualExecutor& workers);

}  // namespace kasatka::fuzz
