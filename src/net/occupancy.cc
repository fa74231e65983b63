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
  if (!HasRoom()) return kSmallMessageBytes;
  const int64_t count = std::max<int64_t>(count_.load(std::memory_order_relaxed), 1);
  return std::clamp(limits_.load_bytes / count, kMinLoadShare, kMaxLoadShare);
}

bool Occupancy::HasRoom(int64_t own_bytes) {
  if (buffered_.load(std::memory_order_relaxed) - own_bytes <= limits_.buffer_bytes) return true;
  ++shortages_;
  return false;
}

}  // namespace kasatka
