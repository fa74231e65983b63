#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace kasatka {

// Which files make up a region. It is replaced whole, so a change is atomic across families. See docs/formats.md.
struct Manifest {
  struct File {
    std::string name;
    uint64_t size = 0;
  };

  struct Store {
    std::vector<File> files;  // Oldest first.
    uint64_t flushed_sequence_id = 0;
  };

  std::string Encode() const;
  static StatusOr<Manifest> Decode(std::string_view bytes);

  std::map<std::string, Store, std::less<>> stores;
  uint64_t sequence_id = 0;   // No file holds a later edit,
  int64_t highest_stamp = 0;  // nor a later timestamp that a server gave.
};

}  // namespace kasatka
