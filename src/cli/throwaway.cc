#include "cli/throwaway.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdlib>
#include <filesystem>

#include "base/logging.h"
#include "cli/process.h"

namespace kasatka {

StatusOr<std::unique_ptr<Throwaway>> Throwaway::Prepare(Config& config) {
  std::unique_ptr<Throwaway> throwaway(new Throwaway);
  for (const char* key :
       {"hbase.zookeeper.property.clientPort", "hbase.master.port", "hbase.regionserver.port",
        "hbase.regionserver.thrift.port", "kasatka.thrift2.port", "hbase.rest.port", "hbase.master.info.port"}) {
    ASSIGN_OR_RETURN(const uint16_t port, throwaway->ReservePort());
    config.try_emplace(key, std::to_string(port));
  }
  config.try_emplace("hbase.wal.hsync", "false");

  std::string folder = TempFolder() + "/kasatka-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return SystemError("make a folder in", TempFolder());
  throwaway->folder_ = std::move(folder);
  return throwaway;
}

Throwaway::~Throwaway() {
  std::error_code error;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, error);
  if (error) LogWarning("cannot delete {}: {}", folder_, error.message());
}

// While this socket is bound, Linux picks its port for no one else. It never listens, so our listener can share it.
StatusOr<uint16_t> Throwaway::ReservePort() {
  const int fd = reservations_.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
  sockaddr_in address{.sin_family = AF_INET};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  constexpr int kOn = 1;
  if (fd < 0 || bind(fd, generic, size) != 0 || getsockname(fd, generic, &size) != 0 ||
      setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &kOn, sizeof kOn) != 0) {
    return SystemError("reserve", "a free port");
  }
  return ntohs(address.sin_port);
}

}  // namespace kasatka
