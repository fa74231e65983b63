#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "kasatka/client.h"

namespace kasatka::shell {

struct Evaluation {
  enum class Outcome : uint8_t { kIncomplete, kDone, kError, kExit };

  Outcome outcome;
  std::string text;  // The result as Ruby shows it, unless that is nil; or the error.
  int exit_status = 0;
};

// Ruby with the shell's commands. Variables last from one statement to the next.
class Interpreter {
 public:
  explicit Interpreter(client::Client client);
  ~Interpreter();

  // Runs nothing of code that is incomplete.
  Evaluation Evaluate(const std::string& code);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kasatka::shell
