#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "base/bytes.h"

namespace kasatka {
namespace {

constexpr uint32_t kMaxStepsPerMatch = 1'000'000;

std::string ErrorText(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR Units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

struct MatchScratch {
  MatchScratch() { pcre2_set_match_limit(context.get(), kMaxStepsPerMatch); }

  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data{pcre2_match_data_create(1, nullptr),
                                                                           pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context{pcre2_match_context_create(nullptr),
                                                                                    pcre2_match_context_free};
};

}  // namespace

struct Regex::Program {
  std::string pattern;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code;
};

StatusOr<Regex> Regex::Compile(std::string_view pattern, Scope scope) {
  const uint32_t options = scope == Scope::kWholeText ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(Units(pattern), pattern.size(), options, &error, &offset, nullptr);
  if (code == nullptr) {
    return Error(Code::kInvalidArgument, "the regular expression '{}' is wrong at character {}: {}", Printable(pattern),
                 offset, ErrorText(error));
  }
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  return Regex(std::make_shared<const Program>(Program{std::string(pattern), {code, pcre2_code_free}}));
}

StatusOr<bool> Regex::Matches(std::string_view text) const {
  thread_local const MatchScratch scratch;
  const int result =
      pcre2_match(program_->code.get(), Units(text), text.size(), 0, 0, scratch.data.get(), scratch.context.get());
  if (result >= 0 || result == PCRE2_ERROR_NOMATCH) return result >= 0;
  return Error(Code::kInvalidArgument, "the regular expression '{}' was stopped: {}", Printable(program_->pattern),
               ErrorText(result));
}

}  // namespace kasatka
