#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "shell/console.h"
#include "shell/input.h"
#include "shell/interrupt.h"

namespace kasatka::shell {
namespace {

constexpr int kHistoryLines = 1000;

// libedit's own reader misses a Ctrl-C that comes just before it blocks.
int ReadKey(EditLine* /*editor*/, wchar_t* key) {
  std::mbstate_t state{};
  for (char byte = 0; AwaitInput(STDIN_FILENO) && read(STDIN_FILENO, &byte, 1) == 1;) {
    const size_t length = std::mbrtowc(key, &byte, 1, &state);
    if (length <= 1) return 1;
    if (length == SIZE_MAX) state = {};  // Not a character, as opposed to not yet one.
  }
  return -1;
}

class TerminalInput : public Input {
 public:
  TerminalInput() {
    // In the C locale libedit drops every byte that is not ASCII.
    if (std::setlocale(LC_CTYPE, "") == nullptr || MB_CUR_MAX == 1) std::setlocale(LC_CTYPE, "C.UTF-8");
    history(history_, &event_, H_SETSIZE, kHistoryLines);
    history(history_, &event_, H_SETUNIQUE, 1);
    editor_ = el_init("kasatka", stdin, stdout, stderr);
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_PROMPT, &Prompt);
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_HIST, history, history_);
    el_set(editor_, EL_SIGNAL, 1);
    el_wset(editor_, EL_GETCFN, &ReadKey);
    el_source(editor_, nullptr);
  }

  ~TerminalInput() override {
    el_end(editor_);
    history_end(history_);
  }

  Event Read(const std::string& prompt, std::string& line) override {
    prompt_ = prompt;
    ClearInterrupt();
    el_set(editor_, EL_PREP_TERM, 1);  // Or a key pressed on seeing the prompt could be taken by the terminal's editor.
    int length = 0;
    const char* text = el_gets(editor_, &length);
    if (text == nullptr) {
      Console::Line("");
      return Interrupted() ? Event::kInterrupt : Event::kEnd;
    }
    line = text;
    if (line.ends_with('\n')) line.pop_back();
    if (!line.empty()) history(history_, &event_, H_ENTER, line.c_str());
    return Event::kLine;
  }

 private:
  static char* Prompt(EditLine* editor) {
    TerminalInput* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return self->prompt_.data();
  }

  History* const history_ = history_init();
  HistEvent event_{};
  EditLine* editor_;
  std::string prompt_;
};

}  // namespace

std::unique_ptr<Input> OpenTerminal() { return std::make_unique<TerminalInput>(); }

}  // namespace kasatka::shell
