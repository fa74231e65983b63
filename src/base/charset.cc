#include "base/charset.h"

#include <clocale>
#include <cwctype>

namespace kasatka {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool IsAscii(std::string_view bytes) {
  uint8_t all = 0;
  for (const char byte : bytes) all |= static_cast<uint8_t>(byte);
  return all < 0x80;
}

void AppendUtf8(char32_t c, std::string& out) {
  if (c < 0x80) return out.push_back(static_cast<char>(c));
  const int more = c < 0x800 ? 1 : (c < 0x10000 ? 2 : 3);
  out.push_back(static_cast<char>((0xFF80 >> more) | (c >> (6 * more))));
  for (int i = more - 1; i >= 0; --i) out.push_back(static_cast<char>(0x80 | ((c >> (6 * i)) & 0x3F)));
}

locale_t UnicodeLocale() {
  static const locale_t locale = [] {
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return unicode != nullptr ? unicode : newlocale(LC_CTYPE_MASK, "C", nullptr);
  }();
  return locale;
}

bool HasCase(char32_t c) { return iswlower_l(c, UnicodeLocale()) != 0 || iswupper_l(c, UnicodeLocale()) != 0; }

}  // namespace

char32_t TakeCodePoint(std::string_view& utf8) {
  const auto lead = static_cast<uint8_t>(utf8.front());
  utf8.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kReplacement;

  int more = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3);
  char32_t c = lead & (0x3F >> more);
  uint8_t low = lead == 0xE0 ? 0xA0 : (lead == 0xF0 ? 0x90 : 0x80);
  uint8_t high = lead == 0xF4 ? 0x8F : 0xBF;
  for (; more > 0; --more, low = 0x80, high = 0xBF) {
    const uint8_t byte = utf8.empty() ? 0 : static_cast<uint8_t>(utf8.front());
    if (byte < low || byte > high) return kReplacement;
    c = (c << 6) | (byte & 0x3F);
    utf8.remove_prefix(1);
  }
  return c >= 0xD800 && c <= 0xDFFF ? kReplacement : c;
}

std::string_view ToUtf8(std::string_view bytes, Charset charset, std::string& scratch) {
  if (IsAscii(bytes)) return bytes;
  scratch.clear();
  if (charset == Charset::kUtf8) {
    while (!bytes.empty()) AppendUtf8(TakeCodePoint(bytes), scratch);
    return scratch;
  }
  for (const char byte : bytes) {
    const char32_t c = static_cast<uint8_t>(byte);
    AppendUtf8(c < 0x80 || charset == Charset::kLatin1 ? c : kReplacement, scratch);
  }
  return scratch;
}

std::string_view ToLowerUtf8(std::string_view utf8, std::string& scratch) {
  if (IsAscii(utf8)) {
    scratch.assign(utf8);
    for (char& c : scratch) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
    return scratch;
  }
  scratch.clear();
  for (char32_t previous = 0; !utf8.empty();) {
    const char32_t c = TakeCodePoint(utf8);
    std::string_view rest = utf8;
    // Two letters do not map one to one: the dotted capital I, and sigma at the end of a word.
    if (c == U'İ') {
      scratch += "i\u0307";
    } else if (c == U'Σ' && HasCase(previous) && (rest.empty() || !HasCase(TakeCodePoint(rest)))) {
      scratch += "ς";
    } else {
      AppendUtf8(towlower_l(c, UnicodeLocale()), scratch);
    }
    previous = c;
  }
  return scratch;
}

}  // namespace kasatka
