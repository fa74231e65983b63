#pragma once

#include <string_view>

#include "base/status.h"
#include "model/query.h"

namespace kasatka {

// Reads HBase's filter language, such as "PrefixFilter('a') AND KeyOnlyFilter()", into what its Java client would
// send for the same string.
StatusOr<SerializedObject> ParseFilterString(std::string_view text);

}  // namespace kasatka
