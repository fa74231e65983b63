#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/status.h"

namespace kasatka {

// What a server asks of the operating system for its process as a whole.

// Before any thread starts. `argv` must last.
void BecomeServerProcess(char** argv);
// Also before any thread starts. From now on the end of the parent process, SIGHUP and SIGQUIT count as being told to
// stop. Fails if the parent is seen to have ended already.
Status StopWithParent();

// For the main thread. Waits until the process is told to stop, WakeMainThread() is called, or the time is up.
// Returns whether it has ever been told to stop.
bool AwaitStop(std::optional<Milliseconds> limit = {});
void WakeMainThread();

// For the main thread. Repeats `attempt` while it fails with kUnavailable, logging the cause now and then, unless told
// to stop.
Status KeepTrying(std::string_view what, const std::function<Status()>& attempt);

// Drops all that the process holds, as a crash would, and runs it again under the same id; unless it is stopping.
[[noreturn]] void StartAgain(const Status& why);

// The line for which scripts wait. It also tells systemd, if that has asked.
void PrintReady(std::string_view detail);

// For temporary files.
std::string TempFolder();

}  // namespace kasatka
