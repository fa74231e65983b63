#include <gtest/gtest.h>

#include "base/logging.h"
#include "fuzz/support/corpus.h"

namespace kasatka::fuzz {
namespace {

using ReplayTest = testing::TestWithParam<const Target*>;

TEST_P(ReplayTest, EachPropertyHoldsForEachInput) {
  SetLogLevel(LogLevel::kNone);
  for (size_t count = 0; const std::string& input : CorpusOf(*GetParam())) {
    EXPECT_NO_THROW(GetParam()->run(Exact(input).view())) << "for the input that unpacks as kept-" << count;
    ++count;
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, ReplayTest, testing::ValuesIn(kTargets),
                         [](const auto& target) { return std::string(target.param->name); });

}  // namespace
}  // namespace kasatka::fuzz
