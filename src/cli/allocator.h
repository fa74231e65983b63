#pragma once

#include "base/machine.h"

namespace kasatka {

// Null under a sanitizer, which has an allocator of its own.
Heap* ProcessHeap();

}  // namespace kasatka
