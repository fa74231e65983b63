#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include "base/java_pattern.h"
#include "base/regex.h"
#include "support/assertions.h"
#include "support/case_file.h"

namespace kasatka {
namespace {

StatusOr<bool> Find(std::string_view pattern, std::string_view text = "", Charset charset = Charset::kUtf8,
                    uint32_t flags = java_flag::kDotAll) {
  ASSIGN_OR_RETURN(const Regex regex, Regex::Compile(pattern, Regex::Scope::kAnywhere, flags));
  return regex.Matches(text, charset);
}

TEST(FilterRegexTest, PatternsMeanWhatTheyDoInJava) {
  for (const std::string& line : ReadCases("filter_patterns.txt")) {
    SCOPED_TRACE(line);
    const size_t begin = line.find('/') + 1;
    const size_t end = line.rfind("/ ");
    const Charset other = line.starts_with("US-ASCII") ? Charset::kAscii : Charset::kLatin1;
    const std::vector<std::string> texts = absl::StrSplit(line.substr(end + 2), ' ');
    for (const std::string& text : texts) {
      const auto found =
          Find(line.substr(begin, end - begin), Unescape(text.substr(1)), begin == 1 ? Charset::kUtf8 : other);
      ASSERT_OK(found);
      EXPECT_EQ(*found, text.starts_with('+')) << text;
    }
  }
}

TEST(FilterRegexTest, ALiteralPatternHasNoSyntax) {
  EXPECT_TRUE(Must(Find(R"((\E.)", R"((\e.)", Charset::kUtf8, java_flag::kLiteral | java_flag::kCaseInsensitive)));
  EXPECT_FALSE(Must(Find(".", "a", Charset::kUtf8, java_flag::kLiteral)));
}

TEST(FilterRegexTest, WhatJavaRefusesIsRefused) {
  for (const char* pattern : {"(", ")", "[a", "[z-a]", "*", "a{", "a{2,1}", R"(\)", R"(\y)", R"(\x{110000})",
                              R"(\p{Nothing})", "(?P<n>a)", "(?R)", "(?1)", "(*ACCEPT)", R"(a\K)"}) {
    EXPECT_ERROR(Find(pattern), Code::kInvalidArgument, "the regular expression") << pattern;
  }
}

TEST(FilterRegexTest, WhatCannotBeTranslatedIsRefusedByName) {
  EXPECT_ERROR(Find(R"(\p{InGreek})"), Code::kUnsupported, "a Unicode block");
  EXPECT_ERROR(Find(R"(\N{DIGIT ONE})"), Code::kUnsupported, "a character's name");
  EXPECT_ERROR(Find("a", "", Charset::kUtf8, java_flag::kCanonicalEquivalence), Code::kUnsupported, "CANON_EQ");
  EXPECT_ERROR(Find("(?<=a{1,2})b"), Code::kInvalidArgument, "lookbehind");
}

TEST(FilterRegexTest, HugePatternsAreRefused) {
  EXPECT_ERROR(Find(std::string(2 << 20, 'a')), Code::kInvalidArgument, "is longer than");
  EXPECT_ERROR(Find(std::string(10'000, '[')), Code::kInvalidArgument, "nested too deeply");
  EXPECT_ERROR(Find(std::string(10'000, '(') + std::string(10'000, ')')), Code::kInvalidArgument, "deeply nested");
  EXPECT_ERROR(Find("((ab){1000}){1000}"), Code::kInvalidArgument, "too large");
}

TEST(FilterRegexTest, ARunawayMatchIsStopped) {
  EXPECT_ERROR(Find("^(a+)+$", std::string(100, 'a') + "!"), Code::kInvalidArgument, "was stopped");
  // No one attempt is long here, but there is one for each byte.
  EXPECT_ERROR(Find(R"((?:a|b){0,999}c?\d)", std::string(20 << 20, 'a')), Code::kInvalidArgument, "was stopped");
}

TEST(FilterRegexTest, ALongValueIsNoRunaway) {
  EXPECT_TRUE(Must(Find("^.*needle.*$", "needle" + std::string(10 << 20, '\xE9'), Charset::kLatin1)));
  EXPECT_FALSE(Must(Find(R"([a-z]\d)", std::string(10 << 20, 'a'))));
}

}  // namespace
}  // namespace kasatka
