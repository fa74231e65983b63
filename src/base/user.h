#pragma once

#include <string>

namespace kasatka {

// The user that this process runs as, or its number if it has no name.
std::string UserName();

}  // namespace kasatka
