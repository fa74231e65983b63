#include "support/peer_process.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include "base/check.h"

namespace kasatka {

PeerProcess::PeerProcess(std::vector<std::string> arguments) {
  char* peer = std::getenv("KASATKA_PEER");
  if (peer == nullptr) throw std::runtime_error("start these tests with tests/hdfs/run");
  std::vector<char*> words{peer};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  std::array<int, 2> ends{};
  KASATKA_CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  pid_ = fork();
  KASATKA_CHECK(pid_ >= 0);
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execv(peer, words.data());
    _exit(1);
  }
  close(ends[1]);
  socket_ = ends[0];
  const timeval patience{.tv_sec = 120};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

PeerProcess::~PeerProcess() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  close(socket_);
}

void PeerProcess::WriteLine(const std::string& line) const {
  send(socket_, (line + "\n").data(), line.size() + 1, MSG_NOSIGNAL);
}

std::string PeerProcess::ReadAfter(std::string_view prefix) const {
  std::string line;
  for (char byte = 0; read(socket_, &byte, 1) == 1;) {
    if (byte != '\n') {
      line += byte;
    } else if (line.starts_with(prefix)) {
      return line.substr(prefix.size());
    } else {
      line.clear();
    }
  }
  throw std::runtime_error("Hadoop ended or hung; PEER_LOG=INFO shows its log");
}

void PeerProcess::Pause() const {
  kill(pid_, SIGSTOP);
  waitpid(pid_, nullptr, WUNTRACED);
}

void PeerProcess::Resume() const { kill(pid_, SIGCONT); }

}  // namespace kasatka
