#include "net/occupancy.h"

#include <algorithm>

#include "base/settings.h"
#include "net/connection.h"

namespace kasatka {
namespace {

constexpr int64_t kMinLoadShare = 256 * kKiB;
constexpr int64_t kMaxLoadShare = 64 * kMiB;

}  // namespace

Status Occupancy::Admit(Occupant& newcomer, Instant now) {
  const MutexLock lock(mu_);
  if (std::ssize(occupants_) >= limits_.connections) {
    const auto silent_since = [now](const Occupant* one) { return one->SilentSince().value_or(now); };
    Occupant* quietest = std::ranges::min(occupants_, {}, silent_since);
    if (now - silent_since(quietest) < kPatience) {
      return Error(Code::kOverloaded,
                   "the server has {} connections in use, the most that kasatka.max.connections allows",
                   occupants_.size());
    }
    quietest->Drop();
    occupants_.erase(quietest);
  }
  occupants_.insert(&newcomer);
  count_ = std::ssize(occupants_);
  return {};
}

void Occupancy::Remove(Occupant& occupant) {
  const MutexLock lock(mu_);
  occupants_.erase(&occupant);
  count_ = std::ssize(occupants_);
}

int64_t Occupancy::LoadShare() {
  if (!HasRoom(kSmallMessageBytes, 0)) return kSmallMessageBytes;
  const int64_t count = std::max<int64_t>(count_.load(std::memory_order_relaxed), 1);
  return std::clamp(limits_.load_bytes / count, kMinLoadShare, kMaxLoadShare);
}

void Occupancy::NoteBuffer(int64_t old_bytes, int64_t new_bytes) {
  buffered_ += new_bytes - old_bytes;
  buffered_middling_ += Middling(new_bytes) - Middling(old_bytes);
}

bool Occupancy::HasRoom(size_t bytes, int64_t own_bytes) {
  const int64_t of_others = std::cmp_less_equal(bytes, Middling(INT64_MAX))
                                ? buffered_middling_.load(std::memory_order_relaxed) - Middling(own_bytes)
                                : buffered_.load(std::memory_order_relaxed) - own_bytes;
  if (of_others <= limits_.buffer_bytes) return true;
  ++shortages_;
  return false;
}

}  // namespace kasatka
