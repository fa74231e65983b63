#include "shell/interrupt.h"

#include <poll.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace kasatka::shell {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

bool Interrupted() { return interrupted; }
void ClearInterrupt() { interrupted = false; }

bool AwaitInput(int descriptor) {
  // The signal is let in only while ppoll waits, so it cannot slip between that and the check.
  sigset_t blocked;
  sigset_t usual;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  pthread_sigmask(SIG_BLOCK, &blocked, &usual);
  pollfd input{.fd = descriptor, .events = POLLIN};
  while (!interrupted && ppoll(&input, 1, nullptr, &usual) < 0 && errno == EINTR) {
  }
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return !interrupted;
}

}  // namespace kasatka::shell
