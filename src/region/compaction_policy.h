#pragma once

#include <cstdint>
#include <span>

#include "base/settings.h"

namespace kasatka {

// Files that are neighbours in age, so that the output can take their place in the order.
struct FileRun {
  size_t first = 0;
  size_t count = 0;

  bool operator==(const FileRun&) const = default;
};

// Which files of these sizes, oldest first, are worth compacting: the most in which none is larger than the rest
// times the ratio, and of those the smallest. So each byte is rewritten about log(n) times. May be none.
FileRun ChooseMinorCompaction(std::span<const uint64_t> sizes, const Settings& settings);

}  // namespace kasatka
