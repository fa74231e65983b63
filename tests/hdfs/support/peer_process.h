#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace kasatka {

// A run of peer/peer, which is killed when this is destroyed or the tests die.
class PeerProcess {
 public:
  explicit PeerProcess(std::vector<std::string> arguments);
  PeerProcess(const PeerProcess&) = delete;
  PeerProcess& operator=(const PeerProcess&) = delete;
  ~PeerProcess();

  void WriteLine(const std::string& line) const;
  // The rest of the next line that starts so.
  std::string ReadAfter(std::string_view prefix) const;

  void Pause() const;
  void Resume() const;

 private:
  pid_t pid_ = 0;
  int socket_ = -1;  // Its input and output.
};

}  // namespace kasatka
