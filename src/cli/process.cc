#include "cli/process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/courtesy.h"
#include "base/logging.h"
#include "base/thread_pool.h"
#include "fs/local_file.h"

namespace kasatka {
namespace {

constexpr int kWakeSignal = SIGUSR1;
constexpr Milliseconds kRetryDelay{250};
constexpr Milliseconds kBetweenWarnings{10'000};

char** arguments = nullptr;
std::atomic<bool> told_to_stop = false;
std::optional<pid_t> watched_parent;

sigset_t AwaitedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, kWakeSignal}) sigaddset(&signals, signal);
  for (const int signal : {SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (watched_parent && action.sa_handler != SIG_IGN) sigaddset(&signals, signal);  // nohup is obeyed.
  }
  return signals;
}

// A process is in the session of the one that started it, unless it leads its own. A parent in another PID namespace
// has the id 0.
bool HasAdoptedUs(pid_t parent) {
  const pid_t session = getsid(0);
  const pid_t parents_session = getsid(parent);
  return parent != 0 && session != getpid() && parents_session >= 0 && parents_session != session;
}

void BlockAwaitedSignals() {
  const sigset_t signals = AwaitedSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

// Every store file on a local disk is held open.
void RaiseFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// One datagram is all of sd_notify that we need, and libsystemd would load five more libraries at each start.
void NotifySystemd(std::string_view message) {
  const char* name = std::getenv("NOTIFY_SOCKET");
  if (name == nullptr) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = std::string_view(name).copy(address.sun_path, sizeof address.sun_path);
  if (name[0] == '@') address.sun_path[0] = '\0';  // An abstract socket.
  const Descriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (sendto(sender.get(), message.data(), message.size(), 0, reinterpret_cast<const sockaddr*>(&address),
             offsetof(sockaddr_un, sun_path) + length) < 0) {
    LogWarning("{}", SystemError("notify systemd at", name).message());
  }
}

}  // namespace

void BecomeServerProcess(char** argv) {
  arguments = argv;
  NameThisThread("kasatka");  // After StartAgain() it would be "exe".
  umask(S_IRWXG | S_IRWXO);   // For what libraries create, such as the audit log.
  RaiseFileLimit();
  AdaptCourtesy();
  BlockAwaitedSignals();
  std::signal(SIGPIPE, SIG_IGN);
}

// The signal also comes when only the thread that started us ends, as a JVM's may. So it just makes us look.
Status StopWithParent() {
  watched_parent = getppid();
  if (HasAdoptedUs(*watched_parent)) {
    return Error(Code::kInvalidArgument, "this server ends with the process that started it, which has ended already");
  }
  BlockAwaitedSignals();
  prctl(PR_SET_PDEATHSIG, kWakeSignal);
  WakeMainThread();  // It may have ended meanwhile.
  return {};
}

bool AwaitStop(std::optional<Milliseconds> limit) {
  if (told_to_stop) return true;
  const sigset_t signals = AwaitedSignals();
  const int64_t millis = limit.value_or(Milliseconds()).count();
  const timespec timeout{.tv_sec = millis / 1000, .tv_nsec = millis % 1000 * 1'000'000};
  const int signal = sigtimedwait(&signals, nullptr, limit ? &timeout : nullptr);
  const bool is_orphan = watched_parent && *watched_parent != getppid();
  told_to_stop = (signal > 0 && signal != kWakeSignal) || is_orphan;
  if (told_to_stop) LogInfo("stopping{}", is_orphan ? ", since the parent process has ended" : "");
  return told_to_stop;
}

void WakeMainThread() { kill(getpid(), kWakeSignal); }

Status KeepTrying(std::string_view what, const std::function<Status()>& attempt) {
  for (Instant log_at;;) {
    Status status = attempt();
    if (status.code() != Code::kUnavailable) return status.WithContext(fmt::format("cannot {}", what));
    if (SystemClock().Now() >= log_at) {
      LogWarning("waiting to {}: {}", what, status.message());
      log_at = SystemClock().Now() + kBetweenWarnings;
    }
    if (AwaitStop(kRetryDelay)) return status.WithContext(fmt::format("stopped while waiting to {}", what));
  }
}

void StartAgain(const Status& why) {
  LogError("{}; {}", why.message(), told_to_stop ? "stopping at once" : "starting again");
  if (!told_to_stop) {
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    execv("/proc/self/exe", arguments);
  }
  _exit(1);
}

void PrintReady(std::string_view detail) {
  fmt::print("ready: {}\n", detail);
  std::fflush(stdout);
  NotifySystemd(fmt::format("READY=1\nSTATUS={}", detail));
}

std::string TempFolder() {
  const char* usual = std::getenv("TMPDIR");
  return usual != nullptr && *usual != '\0' ? usual : "/var/tmp";  // /tmp is often in memory.
}

}  // namespace kasatka
