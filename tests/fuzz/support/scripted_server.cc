#include "fuzz/support/scripted_server.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/check.h"

namespace kasatka::fuzz {
namespace {

constexpr size_t kMaxScriptBytes = 64 << 10;  // It must fit in the socket's buffer.

ScriptedServer* current = nullptr;

}  // namespace

ScriptedServer::ScriptedServer(std::string_view script) : script_(script.substr(0, kMaxScriptBytes)) { current = this; }

ScriptedServer::~ScriptedServer() {
  current = nullptr;
  if (fd_ >= 0) close(fd_);
}

int ScriptedServer::Accept(int client) {
  std::array<int, 2> pair{};
  KASATKA_CHECK(fd_ < 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) == 0 && dup2(pair[0], client) == client);
  close(pair[0]);
  fd_ = pair[1];
  KASATKA_CHECK(write(fd_, script_.data(), script_.size()) == static_cast<ssize_t>(script_.size()));
  return shutdown(fd_, SHUT_WR);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker gives the name.
extern "C" int __wrap_connect(int fd, const sockaddr* /*address*/, socklen_t /*length*/) {
  KASATKA_CHECK(current != nullptr);
  return current->Accept(fd);
}

}  // namespace kasatka::fuzz
