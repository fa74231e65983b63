#pragma once

namespace kasatka {

[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

}  // namespace kasatka

// Stops the process on a bug of ours, before it can reach the disk. Bad input gets a Status instead.
#define KASATKA_CHECK(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::kasatka::CheckFailed(#condition, __FILE__, __LINE__))
