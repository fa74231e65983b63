#include "base/version.h"

namespace kasatka {

std::string_view Version() { return KASATKA_VERSION; }

}  // namespace kasatka
