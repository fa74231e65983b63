#pragma once

#include <string_view>

namespace kasatka::fuzz {

// These programs are linked with a connect() of their own, which reaches no address. It gives the caller one of a pair
// of sockets, on which these bytes wait and then the end of the stream. They must last while this does.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::string_view script);
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer();

  // Once only.
  int Accept(int client);

 private:
  std::string_view script_;
  int fd_ = -1;
};

}  // namespace kasatka::fuzz
