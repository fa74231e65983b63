#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"

namespace kasatka {

inline const Status& StatusOf(const Status& status) { return status; }
template <typename T>
const Status& StatusOf(const StatusOr<T>& result) {
  return result.status();
}

inline std::string Describe(const Status& status) {
  return status.ok() ? "success" : fmt::format("code {}: {}", static_cast<int>(status.code()), status.message());
}

inline testing::AssertionResult HasStatus(const Status& status, Code code, std::string_view text = "") {
  if (status.code() == code && status.message().contains(text)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << Describe(status);
}

// The value. An error ends the test, even from within a helper.
template <typename T>
T Must(StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(Describe(result.status()));
  return *std::move(result);
}

}  // namespace kasatka

// Each takes a Status or a StatusOr. `text` is a part of the message.
#define ASSERT_OK(...) ASSERT_TRUE(::kasatka::HasStatus(::kasatka::StatusOf(__VA_ARGS__), ::kasatka::Code::kOk))
#define EXPECT_OK(...) EXPECT_TRUE(::kasatka::HasStatus(::kasatka::StatusOf(__VA_ARGS__), ::kasatka::Code::kOk))
#define EXPECT_ERROR(result, code, text) EXPECT_TRUE(::kasatka::HasStatus(::kasatka::StatusOf(result), code, text))
