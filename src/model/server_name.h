#pragma once

#include <fmt/core.h>

#include <compare>
#include <cstdint>
#include <string>

namespace kasatka {

// One run of one server: a restart gets a larger start code.
struct ServerName {
  std::string ToString() const { return fmt::format("{},{},{}", host, port, start_code); }
  std::string Address() const { return fmt::format("{}:{}", host, port); }

  std::string host;
  uint16_t port = 0;
  uint64_t start_code = 0;

  std::strong_ordering operator<=>(const ServerName&) const = default;
};

}  // namespace kasatka
