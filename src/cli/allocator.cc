// jemalloc reads this at start; MALLOC_CONF in the environment overrides it.
//
// Gets and scans wander over gigabytes of cache, where a TLB miss costs as much as the cache miss, so all memory is in
// huge pages. Each arena then costs a few of those, so there are few.
extern "C" {
const char* malloc_conf = "thp:always,narenas:4";  // NOLINT(readability-identifier-naming)
}
