#pragma once

#include "rpc/cell_compression.h"

namespace kasatka {

// Those of Hadoop's codecs that are quick enough for an event loop. They are here since the client library, which has
// `rpc`, links no codec.
CellCompressors HadoopCellCompressors();

}  // namespace kasatka
