#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace kasatka {

// For names and ids, not for secrets. One seed gives one sequence. Safe for any number of threads.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  static uint64_t FreshSeed();

  uint64_t Next();

  // 32 hexadecimal digits, which is how HBase names its store files.
  std::string HexId();
  std::string Uuid();

 private:
  std::atomic<uint64_t> state_;
};

}  // namespace kasatka
