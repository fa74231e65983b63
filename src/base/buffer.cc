#include "base/buffer.h"

#include "base/check.h"

namespace kasatka {

void Buffer::Grow(size_t capacity) {
  capacity_ = std::max({capacity, capacity_ * 2, size_t{64}});
  void* grown = std::realloc(data_, capacity_);
  KASATKA_CHECK(grown != nullptr);
  data_ = static_cast<char*>(grown);
}

}  // namespace kasatka
