#include "base/bytes.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

namespace kasatka {

std::string Printable(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '\\') {
      text += byte;
    } else {
      text += fmt::format("\\x{:02X}", static_cast<uint8_t>(byte));
    }
  }
  return text;
}

std::string Hex(std::string_view bytes) { return absl::BytesToHexString({bytes.data(), bytes.size()}); }

}  // namespace kasatka
