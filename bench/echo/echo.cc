// The least that any server can spend on loopback: it answers each request with bytes that it has ready, and prints its
// CPU for each in microseconds. The arguments are the two sizes, the calls in flight, and the seconds to run for.

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <chrono>
#include <ctime>
#include <span>
#include <string>
#include <thread>

#include "base/status.h"

namespace kasatka {
namespace {

// One end of the connection.
struct End {
  void Send(size_t count) const {
    const size_t bytes = count * sent_bytes;
    KASATKA_CHECK(std::cmp_equal(send(socket, ready.data(), bytes, 0), bytes));
  }

  // Sends a message for each that comes, until the other end stops or the time is over. Returns how many.
  size_t Answer(std::chrono::steady_clock::time_point until) const {
    std::string in(std::max<size_t>(received_bytes * in_flight, 1), '\0');
    size_t total = 0;
    for (ssize_t count = 0; (count = recv(socket, in.data(), in.size(), 0)) > 0; total += count) {
      const size_t due = ((total + count) / received_bytes) - (total / received_bytes);
      if (std::chrono::steady_clock::now() >= until) {
        shutdown(socket, SHUT_WR);
      } else if (due > 0) {
        Send(due);
      }
    }
    shutdown(socket, SHUT_WR);
    return total / received_bytes;
  }

  int socket;
  size_t sent_bytes;
  size_t received_bytes;
  size_t in_flight;
  std::string ready = std::string(sent_bytes * in_flight, 'x');
};

std::pair<int, int> Connect() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* name = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  KASATKA_CHECK(listener >= 0 && client >= 0);
  const int on = 1;
  for (const int end : {listener, client}) setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  KASATKA_CHECK(bind(listener, name, length) == 0 && listen(listener, 1) == 0);
  KASATKA_CHECK(getsockname(listener, name, &length) == 0 && connect(client, name, length) == 0);
  return {client, accept(listener, nullptr, nullptr)};
}

double MicrosPerCall(size_t request_bytes, size_t reply_bytes, size_t in_flight, std::chrono::seconds time) {
  const auto [client_socket, server_socket] = Connect();
  const End client{client_socket, request_bytes, reply_bytes, in_flight};
  const End server{server_socket, reply_bytes, request_bytes, in_flight};
  const std::jthread caller([&] {
    client.Send(in_flight);
    client.Answer(std::chrono::steady_clock::now() + time);
  });
  const size_t calls = server.Answer(std::chrono::steady_clock::time_point::max());
  timespec cpu{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
  return ((static_cast<double>(cpu.tv_sec) * 1e6) + (static_cast<double>(cpu.tv_nsec) / 1e3)) /
         static_cast<double>(calls);
}

}  // namespace
}  // namespace kasatka

int main(int argc, char** argv) {
  const std::span words(argv, argc);
  KASATKA_CHECK(words.size() == 5);
  fmt::print("{}\n", kasatka::MicrosPerCall(std::stoul(words[1]), std::stoul(words[2]), std::stoul(words[3]),
                                            std::chrono::seconds(std::stoul(words[4]))));
}
