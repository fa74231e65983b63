#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "shell/console.h"
#include "shell/input.h"
#include "shell/interrupt.h"

namespace kasatka::shell {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class ScriptInput : public Input {
 public:
  explicit ScriptInput(FILE* file) : file_(file) {}
  ~ScriptInput() override {
    std::free(buffer_);
    if (file_ != stdin) std::fclose(file_);
  }

  Event Read(const std::string& prompt, std::string& line) override {
    const ssize_t length = Interrupted() ? -1 : getline(&buffer_, &capacity_, file_);
    line.assign(length > 0 ? std::string_view(buffer_, length) : "");
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (line.ends_with('\n')) line.pop_back();
    if (line.ends_with('\r')) line.pop_back();
    Console::Line(prompt + line);
    return length < 0 ? Event::kEnd : Event::kLine;
  }

 private:
  FILE* const file_;
  char* buffer_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace

StatusOr<std::unique_ptr<Input>> OpenScript(const std::string& path) {
  struct stat info = {};
  const bool is_folder = stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode);
  FILE* file = is_folder ? nullptr : std::fopen(path.c_str(), "re");
  if (file != nullptr) return std::make_unique<ScriptInput>(file);
  return Error(Code::kIoError, "cannot read the script {}: {}", path, std::strerror(is_folder ? EISDIR : errno));
}

std::unique_ptr<Input> OpenPipedInput() { return std::make_unique<ScriptInput>(stdin); }

}  // namespace kasatka::shell
