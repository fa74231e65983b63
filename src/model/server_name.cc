#include "model/server_name.h"

#include "base/text.h"

namespace kasatka {

std::optional<ServerName> ServerName::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = SplitAndTrim(text, ',');
  if (parts.size() != 3) return std::nullopt;
  ServerName name{.host = std::string(parts[0]),
                  .port = static_cast<uint16_t>(ParseInteger(parts[1]).value_or(0)),
                  .start_code = static_cast<uint64_t>(ParseInteger(parts[2]).value_or(0))};
  return name.ToString() == text ? std::optional(std::move(name)) : std::nullopt;
}

}  // namespace kasatka
