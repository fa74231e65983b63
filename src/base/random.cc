#include "base/random.h"

#include <fmt/core.h>

#include <random>

namespace kasatka {

uint64_t Random::FreshSeed() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

// SplitMix64: its whole state is a counter, so it needs no lock.
uint64_t Random::Next() {
  uint64_t bits = state_.fetch_add(0x9E3779B97F4A7C15, std::memory_order_relaxed) + 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

std::string Random::HexId() {
  const uint64_t high = Next();
  return fmt::format("{:016x}{:016x}", high, Next());
}

std::string Random::Uuid() {
  std::string id = HexId();
  for (const size_t at : {20, 16, 12, 8}) id.insert(at, 1, '-');
  return id;
}

}  // namespace kasatka
