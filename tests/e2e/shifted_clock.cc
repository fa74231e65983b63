// Preloaded into a server, this sets its wall clock back by as many hours as the file $HOURS_BEHIND has bytes.
// libfaketime cannot start beside jemalloc.

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* path = secure_getenv("HOURS_BEHIND");
  struct stat file{};
  if (clock == CLOCK_REALTIME && path != nullptr && stat(path, &file) == 0) time->tv_sec -= file.st_size * 3600;
  return result;
}
