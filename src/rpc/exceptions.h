#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// The Java exception that stands for an error on the wire. Clients choose by it whether to retry.
struct JavaException {
  std::string_view class_name;
  bool do_not_retry = true;
};

JavaException ExceptionFor(Code code);

// "class: message", as the first line of a Java stack trace.
std::string StackTraceFor(const Status& status);

// The error that a server meant by an exception. Of the trace, only the message is kept.
Status StatusFromException(std::string_view class_name, std::string_view stack_trace);

}  // namespace kasatka
