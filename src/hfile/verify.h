#pragma once

#include <string_view>

#include "hfile/reader.h"

namespace kasatka {

// Reads a whole file that came from outside, and checks all that reads and compactions take on trust: that its cells
// are of this family and in order, and that its index, Bloom filter and file info tell the truth about them.
Status VerifyHFile(const HFileReader& reader, std::string_view family);

}  // namespace kasatka
