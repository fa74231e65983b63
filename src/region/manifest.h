#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace kasatka {

// Which files make up a region. It is replaced whole, so a change is atomic across families. See docs/formats.md.
struct Manifest {
  // The rows from one on, which are the top, or those before it.
  struct Half {
    std::string row;
    bool top = false;
  };
  struct File {
    std::string name;  // See file_names.h.
    uint64_t size = 0;
    std::optional<Half> half;  // All that counts of it, after a split.
  };

  struct Store {
    std::vector<File> files;  // Oldest first.
    uint64_t flushed_sequence_id = 0;
  };

  std::string Encode() const;
  static StatusOr<Manifest> Decode(std::string_view bytes);

  std::map<std::string, Store, std::less<>> stores;
  uint64_t sequence_id = 0;    // No file holds a later edit,
  int64_t highest_stamp = 0;   // nor a later timestamp that a server gave.
  uint64_t history_floor = 0;  // As in RegionView.
};

}  // namespace kasatka
