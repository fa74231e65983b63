#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// The flags of java.util.regex.Pattern.
namespace java_flag {
inline constexpr uint32_t kUnixLines = 1;
inline constexpr uint32_t kCaseInsensitive = 2;
inline constexpr uint32_t kComments = 4;
inline constexpr uint32_t kMultiline = 8;
inline constexpr uint32_t kLiteral = 16;
inline constexpr uint32_t kDotAll = 32;
inline constexpr uint32_t kUnicodeCase = 64;
inline constexpr uint32_t kCanonicalEquivalence = 128;
inline constexpr uint32_t kUnicodeClasses = 256;
}  // namespace java_flag

// Rewrites a pattern of Java 17, in UTF-8, as one that means the same to PCRE2 under PCRE2_UTF and PCRE2_DOTALL.
// An error's message goes on from "the regular expression '...' ".
StatusOr<std::string> TranslateJavaPattern(std::string_view pattern, uint32_t flags);

}  // namespace kasatka
