#pragma once

#include <mruby.h>

#include <string>

#include "base/status.h"
#include "shell/value.h"

namespace kasatka::shell {

// mruby raises with longjmp, which skips destructors. These catch whatever users' methods raise.

// The string that a method without arguments returns.
StatusOr<std::string> CallForText(mrb_state* ruby, mrb_value receiver, const char* method);
StatusOr<Value> FromRuby(mrb_state* ruby, mrb_value value);
mrb_value ToRuby(mrb_state* ruby, const Value& value);

}  // namespace kasatka::shell
