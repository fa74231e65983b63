#pragma once

#include <fmt/core.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kasatka {

// One run of one server: a restart gets a larger start code.
struct ServerName {
  // Reads what ToString() writes.
  static std::optional<ServerName> Parse(std::string_view text);

  std::string ToString() const { return fmt::format("{},{},{}", host, port, start_code); }
  std::string Address() const { return fmt::format("{}:{}", host, port); }

  std::string host;
  uint16_t port = 0;
  uint64_t start_code = 0;

  std::strong_ordering operator<=>(const ServerName&) const = default;
};

}  // namespace kasatka
