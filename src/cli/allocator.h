#pragma once

#include "base/machine.h"

namespace kasatka {

// Gets and scans wander over gigabytes of cache, where a TLB miss costs as much as the cache miss. The first megabytes
// stay in small pages, so that an idle process is small. Call it once, before any thread starts.
void GrowHeapInHugePages();

// Null under a sanitizer, which has an allocator of its own.
Heap* ProcessHeap();

}  // namespace kasatka
