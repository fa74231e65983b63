#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// Where servers tell clients about themselves: a tree of znodes.
class Coordination {
 public:
  virtual ~Coordination() = default;

  // Sets a znode, and makes its missing parents.
  virtual Status Publish(const std::string& path, std::string_view data) = 0;
};

}  // namespace kasatka
