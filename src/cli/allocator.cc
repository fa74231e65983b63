#include "cli/allocator.h"

#ifdef KASATKA_USES_JEMALLOC

#include <fmt/core.h>
#include <jemalloc/jemalloc.h>
#include <sys/mman.h>

#include "base/process_usage.h"
#include "base/settings.h"

// jemalloc reads this at start; MALLOC_CONF in the environment overrides it. Each arena wastes part of a huge page, so
// there are few.
extern "C" {
const char* malloc_conf = "thp:never,narenas:4";  // NOLINT(readability-identifier-naming)
}

namespace kasatka {
namespace {

constexpr size_t kFirstExtentBytes = 2 * kMiB;  // What an arena maps first. Each later extent is larger.
constexpr size_t kOversizeBytes = 8 * kMiB;     // From this size on, allocations have an arena of their own.

template <typename T>
T ReadControl(const std::string& name) {
  T value{};
  size_t length = sizeof value;  // NOLINT(bugprone-sizeof-expression): some controls are pointers.
  mallctl(name.c_str(), static_cast<void*>(&value), &length, nullptr, 0);
  return value;
}

class Jemalloc final : public Heap {
 public:
  int64_t UsedBytes() override {
    uint64_t epoch = 1;
    mallctl("epoch", nullptr, nullptr, &epoch, sizeof epoch);  // Which brings the figures up to date.
    return static_cast<int64_t>(ReadControl<size_t>("stats.active") + ReadControl<size_t>("stats.metadata"));
  }

  void TrimIfAbove(int64_t resident_bytes) override {
    if (ResidentBytes() <= resident_bytes) return;
    mallctl(fmt::format("arena.{}.purge", MALLCTL_ARENAS_ALL).c_str(), nullptr, nullptr, nullptr, 0);
  }
};

}  // namespace

void GrowHeapInHugePages() {
  static const extent_hooks_t* const kPlain = ReadControl<extent_hooks_t*>("arena.0.extent_hooks");
  static extent_hooks_t huge = *kPlain;
  huge.alloc = [](extent_hooks_t* hooks, void* at, size_t size, auto... rest) {
    void* extent = kPlain->alloc(hooks, at, size, rest...);
    if (extent != nullptr && size > kFirstExtentBytes) madvise(extent, size, MADV_HUGEPAGE);
    return extent;
  };
  dallocx(mallocx(kOversizeBytes, 0), 0);  // That arena takes hooks only once it has been used.
  extent_hooks_t* hooks = &huge;
  for (auto arena = ReadControl<unsigned>("arenas.narenas"); arena-- > 0;) {
    mallctl(fmt::format("arena.{}.extent_hooks", arena).c_str(), nullptr, nullptr, static_cast<void*>(&hooks),
            sizeof(extent_hooks_t*));
  }
}

Heap* ProcessHeap() {
  static Jemalloc heap;
  return &heap;
}

}  // namespace kasatka

#else

void kasatka::GrowHeapInHugePages() {}
kasatka::Heap* kasatka::ProcessHeap() { return nullptr; }

#endif
