#pragma once

#include <string>
#include <string_view>

#include "proto/convert.h"

namespace kasatka {

// HBase's small files have no checksum, so ours begin their message with one, in a field that HBase does not know.
std::string Sealed(std::string_view message);

// False if the bytes are malformed or do not match their checksum. They may have none.
bool ParseSealed(std::string_view bytes, Message& message);

}  // namespace kasatka
