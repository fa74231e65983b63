#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kasatka {

enum class Charset : uint8_t { kUtf8, kLatin1, kAscii };

// Removes the first character of some UTF-8, which is not empty. Bad bytes give U+FFFD, as many times as in Java.
char32_t TakeCodePoint(std::string_view& utf8);

// Each gives valid UTF-8: `bytes` themselves if they will do, or else a view of `scratch`.
std::string_view ToUtf8(std::string_view bytes, Charset charset, std::string& scratch);
std::string_view ToLowerUtf8(std::string_view utf8, std::string& scratch);

}  // namespace kasatka
