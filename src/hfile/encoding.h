#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "hfile/data_block.h"
#include "model/file_format.h"

namespace kasatka {

// HBase's data block encodings, which shorten each key by what it shares with the last. Only the disk sees them: a
// block is encoded whole as it is written and decoded whole as it is read. See docs/formats.md. Neither takes kNone.

void EncodeBlock(BlockEncoding encoding, CellLayout layout, std::string_view plain, Buffer& out);

// Returns the plain cells, which view `body` or `storage`. Their keys are yet to be checked.
StatusOr<std::string_view> DecodeBlock(BlockEncoding encoding, CellLayout layout, std::string_view body,
                                       Buffer& storage);

}  // namespace kasatka
