#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "model/file_format.h"

namespace kasatka {

// A block's body, compressed and framed as Hadoop's codecs do it. Each needs a codec that is supported, and not kNone.

void Compress(Codec codec, std::string_view bytes, Buffer& out);

// Replaces what is in `out`. Fails unless the bytes give just this length, and takes no memory on its word alone.
Status Decompress(Codec codec, std::string_view bytes, size_t length, Buffer& out);

// The same for GZ, SNAPPY or LZ4 where only the bytes say how long they are. Past `max_length` it is kRequestTooBig.
Status DecompressUpTo(Codec codec, std::string_view bytes, size_t max_length, Buffer& out);

}  // namespace kasatka
