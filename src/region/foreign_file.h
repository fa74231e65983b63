#pragma once

#include <string_view>

#include "hfile/reader.h"

namespace kasatka {

enum class Scrutiny : bool { kOfTags, kOfEveryBlock };

// Of a file that HBase wrote. Refuses with kUnsupported the cells that would be served wrongly: those that not all may
// see, and those whose values are elsewhere. A file with no tags is read only to look for damage, if that is asked.
Status VetForeignFile(const HFileReader& reader, std::string_view family, Scrutiny scrutiny);

}  // namespace kasatka
