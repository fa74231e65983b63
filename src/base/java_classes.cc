#include "base/java_classes.h"

#include <algorithm>
#include <array>

#include "base/java_pattern.h"

namespace kasatka {
namespace {

struct NamedClass {
  std::string_view name;
  std::string_view members;
  std::string_view unicode_members;  // With UNICODE_CHARACTER_CLASS or the prefix "Is", if they differ.
};

constexpr std::string_view kGraphic = R"(\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co})";

constexpr auto kShorthands = std::to_array<NamedClass>({
    {"d", R"(\d)", R"(\p{Nd})"},
    {"h", R"(\h)"},
    {"s", R"(\s)", R"(\p{White_Space})"},
    {"v", R"(\v)"},
    {"w", R"(\w)", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control})"},
});

constexpr auto kProperties = std::to_array<NamedClass>({
    {"ASCII", "[:ascii:]"},
    {"Alnum", "[:alnum:]", R"(\p{Alphabetic}\p{Nd})"},
    {"Alpha", "[:alpha:]", R"(\p{Alphabetic})"},
    {"Blank", "[:blank:]", R"(\p{Zs}\t)"},
    {"Cntrl", "[:cntrl:]", R"(\p{Cc})"},
    {"Control", R"(\p{Cc})"},
    {"Digit", "[:digit:]", R"(\p{Nd})"},
    {"Graph", "[:graph:]", kGraphic},
    {"L1", R"(\x00-\xff)"},
    {"LC", R"(\p{L&})"},
    {"LD", R"(\p{L}\p{Nd})"},
    {"Letter", R"(\p{L})"},
    {"Lower", "[:lower:]", R"(\p{Lowercase})"},
    {"Print", "[:print:]", R"(\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\p{Zs})"},
    {"Punct", "[:punct:]", R"(\p{P})"},
    {"Punctuation", R"(\p{P})"},
    {"Space", "[:space:]", R"(\p{White_Space})"},
    {"Titlecase", R"(\p{Lt})"},
    {"Upper", "[:upper:]", R"(\p{Uppercase})"},
    {"XDigit", "[:xdigit:]", R"(\p{Nd}\p{Hex_Digit})"},
    {"all", R"(\p{Any})"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaLetter", R"(\p{L})"},
    {"javaLetterOrDigit", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", R"(\p{Lowercase})"},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaTitleCase", R"(\p{Lt})"},
    {"javaUpperCase", R"(\p{Uppercase})"},
    {"javaWhitespace", R"(\t-\r\x1c-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000})"},
});

std::string_view MembersOf(const NamedClass& named, bool unicode) {
  return unicode && !named.unicode_members.empty() ? named.unicode_members : named.members;
}

// Where case is ignored, a class of one case stands for all.
std::string_view InEveryCase(std::string_view members) {
  if (members == "[:lower:]" || members == "[:upper:]") return "[:alpha:]";
  if (members == R"(\p{Ll})" || members == R"(\p{Lu})" || members == R"(\p{Lt})") return R"(\p{L&})";
  return members == R"(\p{Lowercase})" || members == R"(\p{Uppercase})" ? R"(\p{Cased})" : members;
}

std::string RangeSource(uint32_t first, uint32_t last) {
  return first == last ? fmt::format(R"(\x{{{:x}}})", first) : fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", first, last);
}

}  // namespace

CharacterSet CharacterSet::Range(char32_t first, char32_t last, uint32_t flags) {
  std::string members = RangeSource(first, last);
  if ((flags & java_flag::kCaseInsensitive) == 0) return OfMembers(members);
  if ((flags & java_flag::kUnicodeCase) != 0) return OfAtom(fmt::format("(?i:[{}])", members));
  // Java ignores the case of ASCII letters only, which PCRE2 has no option for.
  for (const char32_t a : {U'a', U'A'}) {
    const char32_t from = std::max(first, a);
    const char32_t to = std::min<char32_t>(last, a + 25);
    if (from <= to) members += RangeSource(from ^ 0x20, to ^ 0x20);
  }
  return OfMembers(members);
}

std::optional<CharacterSet> CharacterSet::Shorthand(char letter, uint32_t flags) {
  const auto* found = std::ranges::find(kShorthands, std::string_view(&letter, 1), &NamedClass::name);
  if (found == kShorthands.end()) return std::nullopt;
  return OfMembers(MembersOf(*found, (flags & java_flag::kUnicodeClasses) != 0));
}

std::optional<CharacterSet> CharacterSet::Property(std::string_view name, uint32_t flags) {
  const bool unicode = name.starts_with("Is") || (flags & java_flag::kUnicodeClasses) != 0;
  for (const std::string_view block : {"In", "blk=", "block="}) {
    if (name.starts_with(block)) return std::nullopt;
  }
  for (const std::string_view prefix : {"Is", "gc=", "general_category="}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto* found = std::ranges::find(kProperties, name, &NamedClass::name);
  const std::string members =
      found == kProperties.end() ? fmt::format(R"(\p{{{}}})", name) : std::string(MembersOf(*found, unicode));
  return OfMembers((flags & java_flag::kCaseInsensitive) != 0 ? InEveryCase(members) : members);
}

void CharacterSet::Add(const CharacterSet& other) {
  members_ += other.members_;
  alternatives_ += other.alternatives_;
  alternative_count_ += other.alternative_count_;
}

CharacterSet CharacterSet::Intersection(const CharacterSet& other) const {
  return OfAtom(fmt::format("(?:(?={}){})", Source(), other.Source()));
}

CharacterSet CharacterSet::Complement() const {
  return OfAtom(alternatives_.empty() ? fmt::format("[^{}]", members_) : fmt::format("(?:(?!{}).)", Source()));
}

std::string CharacterSet::Source() const {
  if (alternatives_.empty()) return fmt::format("[{}]", members_);
  if (!members_.empty()) return fmt::format("(?>[{}]{})", members_, alternatives_);
  return alternative_count_ == 1 ? alternatives_.substr(1) : fmt::format("(?>{})", alternatives_.substr(1));
}

CharacterSet CharacterSet::OfMembers(std::string_view members) {
  CharacterSet set;
  set.members_ = members;
  return set;
}

CharacterSet CharacterSet::OfAtom(std::string_view atom) {
  CharacterSet set;
  set.alternatives_ = fmt::format("|{}", atom);
  set.alternative_count_ = 1;
  return set;
}

}  // namespace kasatka
