#include "base/status.h"

namespace kasatka {

Status::Status(Code code, std::string message)
    : code_(code), message_(std::make_shared<const std::string>(std::move(message))) {}

Status Status::WithContext(std::string_view context) const {
  if (ok() || code_ == Code::kWouldBlock) return *this;
  return Error(code_, "{}: {}", context, message());
}

Status FormatError(Code code, fmt::string_view format, fmt::format_args args) {
  return {code, fmt::vformat(format, args)};
}

}  // namespace kasatka
