// libFuzzer's program for every target: kasatka_fuzz --target=NAME [--unpack=FOLDER] [libFuzzer's arguments]

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "base/logging.h"
#include "fuzz/support/corpus.h"

namespace kasatka::fuzz {
namespace {

const Target* chosen = nullptr;

// libFuzzer leaves us the arguments that begin with two dashes.
std::string_view ValueOf(std::string_view flag, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

void Unpack(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (size_t count = 0; const std::string& input : CorpusOf(*chosen)) {
    std::ofstream(folder / fmt::format("kept-{}", count++), std::ios::binary) << input;
  }
}

void Initialize(std::span<char*> arguments) {
  SetLogLevel(LogLevel::kNone);
  std::string names;
  for (const Target* target : kTargets) {
    if (target->name == ValueOf("--target=", arguments)) chosen = target;
    names += fmt::format(" {}", target->name);
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "--target= must name one of:{}\n", names);
    std::quick_exit(2);
  }
  if (const std::string_view folder = ValueOf("--unpack=", arguments); !folder.empty()) Unpack(folder);
}

}  // namespace
}  // namespace kasatka::fuzz

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer gives the signature.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  kasatka::fuzz::Initialize({*arguments, static_cast<size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  kasatka::fuzz::chosen->run({data, size});
  return 0;
}
