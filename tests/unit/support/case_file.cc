#include "support/case_file.h"

#include <fmt/core.h>

#include <fstream>
#include <stdexcept>

namespace kasatka {

std::vector<std::string> ReadCases(std::string_view name) {
  const std::string path = fmt::format("{}/{}", KASATKA_CASES_FOLDER, name);
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && !line.starts_with('#')) lines.push_back(line);
  }
  if (lines.empty()) throw std::runtime_error("no cases in " + path);
  return lines;
}

std::string Unescape(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const bool escaped = text.starts_with(R"(\x)");
    bytes += escaped ? static_cast<char>(std::stoi(std::string(text.substr(2, 2)), nullptr, 16)) : text.front();
    text.remove_prefix(escaped ? 4 : 1);
  }
  return bytes;
}

}  // namespace kasatka
