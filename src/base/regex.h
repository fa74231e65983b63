#pragma once

#include <memory>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// A regular expression over raw bytes, with a bound on the work of each match. Safe for any number of threads.
class Regex {
 public:
  enum class Scope : bool { kAnywhere, kWholeText };

  static StatusOr<Regex> Compile(std::string_view pattern, Scope scope);

  // Fails rather than run away.
  StatusOr<bool> Matches(std::string_view text) const;

 private:
  struct Program;
  explicit Regex(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const Program> program_;
};

}  // namespace kasatka
