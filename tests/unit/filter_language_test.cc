#include <gtest/gtest.h>

#include "filter/filter.h"
#include "filter/language.h"
#include "support/assertions.h"

namespace kasatka {
namespace {

std::string Parsed(std::string_view text) {
  const SerializedObject filter = Must(ParseFilterString(text));
  return filter.class_name + filter.bytes;
}

TEST(FilterLanguageTest, BlanksAndSpareParenthesesMeanNothing) {
  EXPECT_EQ(Parsed("\t( (PageFilter (1))\nAND(SKIP(ValueFilter( = 'binary:a' ))) ) "),
            Parsed("PageFilter(1) AND SKIP ValueFilter(=,'binary:a')"));
}

TEST(FilterLanguageTest, QuotesHoldAnyBytes) {
  using namespace std::literals;
  EXPECT_TRUE(Parsed("PrefixFilter('''\0\xFF) OR ('',''''')"sv).ends_with("\x0A\x0D'\0\xFF) OR (',''"sv));
}

TEST(FilterLanguageTest, ErrorsSayWhereAndWhy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1: expected a filter"},
      {"()", "2: expected a filter"},
      {"SKIP", "5: expected a filter"},
      {"PageFilter(1) AND", "18: expected a filter"},
      {"PageFilter(1) and PageFilter(2)", "15: expected AND, OR or the end"},
      {"PageFilter(1))", "14: expected AND, OR or the end"},
      {"(PageFilter(1)", "15: expected AND, OR or ')'"},
      {"PageFilter", "11: expected '('"},
      {"PageFilter(1", "13: expected an argument or ')'"},
      {"PrefixFilter('a'')", "14: a quote is not closed"},
      {"FuzzyRowFilter('a')", "1: the language has no filter named FuzzyRowFilter"},
      {"PageFilter()", "1: PageFilter takes 1 argument, not 0"},
      {"DependentColumnFilter('f', 'q', true, =)", "1: DependentColumnFilter takes 2, 3 or 5 arguments, not 4"},
      {"PrefixFilter(a)", "14: expected text in single quotes"},
      {"PageFilter('1')", "12: expected a whole number"},
      {"PageFilter(-1)", "12: expected a whole number"},
      {"ColumnCountGetFilter(2147483648)", "22: expected a whole number from 0 to 2147483647"},
      {"KeyOnlyFilter(yes)", "15: expected true or false"},
      {"MultipleColumnPrefixFilter('a', 'a')", "33: prefixes must be distinct"},
      {"RowFilter(==, 'binary:a')", "11: expected one of <"},
      {"RowFilter(=, 'a')", "14: expected a comparator"},
      {"RowFilter(<, 'substring:a')", "14: a substring or a regular expression goes only with = or !="},
      {"RowFilter(=, 'regexstring:(')", "14: the regular expression '(' is wrong"},
      {std::string(1'000'000, '('), fmt::format("{}: filters are nested", kMaxFilterDepth + 1)},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_ERROR(ParseFilterString(text), Code::kInvalidArgument, "at character " + cause) << text.substr(0, 80);
  }
}

}  // namespace
}  // namespace kasatka
