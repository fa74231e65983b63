#pragma once

#include <span>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "model/file_format.h"

namespace kasatka {

// A block's body, compressed and framed as Hadoop's codecs do it. Each needs a codec that is supported, and not kNone.

void Compress(Codec codec, std::string_view bytes, Buffer& out);

// Fails unless it fills `into` exactly.
Status Decompress(Codec codec, std::string_view bytes, std::span<char> into);

}  // namespace kasatka
