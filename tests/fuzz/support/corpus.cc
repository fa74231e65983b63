#include "fuzz/support/corpus.h"

#include <absl/strings/escaping.h>

#include <fstream>

namespace kasatka::fuzz {

Inputs CorpusOf(const Target& target) {
  Inputs inputs = target.seeds();
  const std::string path = fmt::format("{}/{}.txt", KASATKA_CORPUS_FOLDER, target.name);
  std::ifstream file(path);
  Require(file.is_open(), path + " can be read");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    Require(absl::Base64Unescape(line, &inputs.emplace_back()), path + " is in base64");
  }
  return inputs;
}

}  // namespace kasatka::fuzz
