#include "base/java_pattern.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/charset.h"
#include "base/java_classes.h"

namespace kasatka {
namespace {

constexpr size_t kMaxPatternBytes = 1 << 20;
constexpr int kMaxClassNesting = 50;
constexpr char32_t kMaxCodePoint = 0x10FFFF;

// Java's anchors know more line ends than PCRE2's default, and fewer than its NEWLINE_ANY.
constexpr std::string_view kNotLineEnd = R"([^\n\r\x85\x{2028}\x{2029}])";
constexpr std::string_view kAtLineStart = R"((?:(?:\A|(?<=[\n\x85\x{2028}\x{2029}])|(?<=\r)(?!\n))(?!\z)))";
constexpr std::string_view kAtLineEnd = R"((?=\z|(?<!\r)\n|[\r\x85\x{2028}\x{2029}]))";
constexpr std::string_view kAtLastLineEnd = R"((?=\z|(?:\r\n|(?<!\r)\n|[\r\x85\x{2028}\x{2029}])\z))";

constexpr std::string_view kFlagLetters = "dixm.su.U";  // By bit.
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

struct Symbol {
  char32_t value;
  bool quoted;  // Between \Q and \E.
  size_t position;
};

std::vector<Symbol> Unquote(std::string_view pattern, bool literal) {
  std::vector<Symbol> symbols;
  bool quoted = literal;
  bool escaped = false;
  for (std::string_view rest = pattern; !rest.empty();) {
    if (!literal && !escaped && rest.starts_with(quoted ? R"(\E)" : R"(\Q)")) {
      quoted = !quoted;
      rest.remove_prefix(2);
      continue;
    }
    const size_t position = pattern.size() - rest.size();
    symbols.push_back({TakeCodePoint(rest), quoted, position});
    escaped = !quoted && !escaped && symbols.back().value == '\\';
  }
  return symbols;
}

// After the first complaint it acts as if the pattern had ended.
class Translator {
 public:
  Translator(std::string_view pattern, uint32_t flags)
      : symbols_(Unquote(pattern, (flags & java_flag::kLiteral) != 0)), length_(pattern.size()), flags_(flags) {
    if (Has(java_flag::kUnicodeClasses)) flags_ |= java_flag::kUnicodeCase;
  }

  StatusOr<std::string> Run() {
    for (SkipComments(); !AtEnd(); SkipComments()) {
      if (!Quantifier()) Term();
    }
    if (!outer_flags_.empty()) Complain("a group is not closed");
    RETURN_IF_ERROR(status_);
    return std::move(out_);
  }

 private:
  bool Has(uint32_t flag) const { return (flags_ & flag) != 0; }
  bool AtEnd() const { return next_ >= symbols_.size() || !status_.ok(); }

  // Zero for whatever cannot be syntax.
  char Peek(size_t ahead = 0) const {
    if (!status_.ok() || next_ + ahead >= symbols_.size()) return 0;
    const Symbol& symbol = symbols_[next_ + ahead];
    return symbol.quoted || symbol.value >= 0x80 ? '\0' : static_cast<char>(symbol.value);
  }

  bool Take(std::string_view text) {
    for (size_t i = 0; i < text.size(); ++i) {
      if (Peek(i) != text[i]) return false;
    }
    next_ += text.size();
    return true;
  }

  std::string TakeAnyOf(std::string_view characters) {
    std::string text;
    for (; characters.contains(Peek()); ++next_) text += Peek();
    return text;
  }

  // Letters, digits and a few more, up to and including `end`.
  std::string TakeName(std::string_view end) {
    std::string name = TakeAnyOf(fmt::format("{}{}_= -", kLetters, kDigits));
    if (name.empty() || !Take(end)) Complain(fmt::format("expected a name and '{}'", end));
    return name;
  }

  char32_t TakeNumber(size_t base, size_t min_digits, size_t max_digits) {
    const std::string_view digits = std::string_view("0123456789abcdef").substr(0, base);
    char32_t value = 0;
    size_t count = 0;
    for (; count < max_digits && value <= kMaxCodePoint; ++count, ++next_) {
      const size_t digit = digits.find(kLetters.contains(Peek()) ? static_cast<char>(Peek() | 0x20) : Peek());
      if (digit == std::string_view::npos) break;
      value = (value * base) + digit;
    }
    if (count < min_digits || value > kMaxCodePoint) Complain("the number of a character is wrong");
    return value;
  }

  void Complain(std::string_view cause) {
    if (!status_.ok()) return;
    const size_t position = next_ < symbols_.size() ? symbols_[next_].position : length_;
    status_ = Error(Code::kInvalidArgument, "is wrong at character {}: {}", position, cause);
  }

  void Refuse(std::string_view what) {
    if (status_.ok()) status_ = Error(Code::kUnsupported, "uses {}, which Kasatka does not support", what);
  }

  void SkipComments() {
    while (Has(java_flag::kComments)) {
      TakeAnyOf(" \t\n\v\f\r");
      if (!Take("#")) return;
      while (!AtEnd() && Peek() != '\n' && (Peek() != '\r' || Has(java_flag::kUnixLines))) ++next_;
    }
  }

  bool Quantifier() {
    const char first = Peek();
    if (!std::string_view("*+?{").contains(first)) return false;
    if (!std::exchange(may_repeat_, false)) {
      if (first != '{') Complain("there is nothing to repeat");
      out_ += "(?:)";  // Java lets a count repeat nothing, so a{2}{3} is two letters.
    }
    ++next_;
    out_ += first;
    if (first == '{') {
      const std::string min = TakeAnyOf(kDigits);
      const std::string max = Take(",") ? "," + TakeAnyOf(kDigits) : "";
      if (min.empty() || !Take("}")) Complain("expected {n}, {n,} or {n,m}");
      out_ += min + max + '}';
    }
    SkipComments();
    if (Peek() == '?' || Peek() == '+') out_ += static_cast<char>(symbols_[next_++].value);
    return true;
  }

  void Term() {
    may_repeat_ = Peek() != '(' && Peek() != '|';
    if (Take("(")) return OpenGroup();
    if (Peek() == ')') return CloseGroup();
    if (Take("|")) return out_.push_back('|');
    if (const std::optional<std::string> anchor = Anchor()) {
      out_ += fmt::format("(?:{})", *anchor);
    } else if (Take(".")) {
      out_ += Has(java_flag::kDotAll) ? "." : (Has(java_flag::kUnixLines) ? R"([^\n])" : kNotLineEnd);
    } else if (const std::optional<std::string> group = BackReference()) {
      out_ += fmt::format(R"((?{}:\g{{{}}}))", Has(java_flag::kCaseInsensitive) ? "i" : "", *group);
    } else if (const std::optional<CharacterSet> set = NamedOrBracketedSet(0)) {
      out_ += set->Source();
    } else {
      const char32_t c = Character();
      out_ += CharacterSet::Range(c, c, flags_).Source();
    }
  }

  void OpenGroup() {
    const uint32_t outer = flags_;
    if (Take("?")) {
      const std::optional<std::string> kind = GroupKind();
      if (!kind) return;
      out_ += "(?" + *kind;
    } else {
      out_ += '(';
      ++captures_;
    }
    outer_flags_.push_back(outer);
  }

  // After "(?". Nothing if it only sets flags for the rest of the group that it is in.
  std::optional<std::string> GroupKind() {
    for (const char* kind : {"=", "!", ">", "<=", "<!"}) {
      if (Take(kind)) return kind;
    }
    if (Take("<")) {
      ++captures_;
      return fmt::format("<{}>", TakeName(">"));
    }
    flags_ |= Flags();
    if (Take("-")) flags_ &= ~Flags();
    if (Take(")")) return std::nullopt;
    if (!Take(":")) Complain("unknown kind of group");
    return ":";
  }

  uint32_t Flags() {
    uint32_t flags = 0;
    for (const char letter : TakeAnyOf("dixmsuU")) flags |= 1U << kFlagLetters.find(letter);
    return (flags & java_flag::kUnicodeClasses) != 0 ? flags | java_flag::kUnicodeCase : flags;
  }

  void CloseGroup() {
    if (outer_flags_.empty()) return Complain("there is no group to close");
    ++next_;
    out_ += ')';
    flags_ = outer_flags_.back();
    outer_flags_.pop_back();
  }

  // And the other escapes that are not one character.
  std::optional<std::string> Anchor() {
    const bool unix_lines = Has(java_flag::kUnixLines);
    if (Has(java_flag::kMultiline)) {
      if (Take("^")) return std::string(unix_lines ? R"((?<![^\n])(?!\z))" : kAtLineStart);
      if (Take("$")) return std::string(unix_lines ? R"((?![^\n]))" : kAtLineEnd);
    }
    if (Take("^")) return R"(\A)";
    if (Take("$") || Take(R"(\Z)")) return std::string(unix_lines ? R"((?=\n?\z))" : kAtLastLineEnd);
    if (Take(R"(\b{g})")) Refuse(R"(\b{g})");
    if (Take(R"(\b)")) return WordEdge();
    if (Take(R"(\B)")) return fmt::format("(?!{})", WordEdge());
    for (const char* same : {R"(\A)", R"(\G)", R"(\R)", R"(\X)", R"(\z)"}) {
      if (Take(same)) return same;
    }
    return std::nullopt;
  }

  // Java's words hold the letters of every script, even where its \w does not.
  std::string WordEdge() const {
    const std::string word = Has(java_flag::kUnicodeClasses)
                                 ? CharacterSet::Shorthand('w', flags_).value_or(CharacterSet()).Source()
                                 : R"([\p{L}\p{Mn}\p{Nd}_])";
    return fmt::format("(?(?<={0})(?!{0})|(?={0}))", word);
  }

  std::optional<std::string> BackReference() {
    if (Take(R"(\k<)")) return TakeName(">");
    if (Peek() != '\\' || !kDigits.substr(1).contains(Peek(1))) return std::nullopt;
    int group = Peek(1) - '0';
    // A further digit belongs to the number only if there is such a group.
    for (next_ += 2; kDigits.contains(Peek()) && (group * 10) + (Peek() - '0') <= captures_; ++next_) {
      group = (group * 10) + (Peek() - '0');
    }
    return std::to_string(group);
  }

  std::optional<CharacterSet> NamedOrBracketedSet(int depth) {
    if (Take("[")) return BracketedSet(depth + 1);
    const char letter = Peek(1);
    if (Peek() != '\\' || !kLetters.contains(letter)) return std::nullopt;
    const auto lower = static_cast<char>(letter | 0x20);
    std::optional<CharacterSet> set = CharacterSet::Shorthand(lower, flags_);
    if (!set && lower != 'p') return std::nullopt;
    next_ += 2;
    if (!set) set = Property();
    return letter == lower ? *set : set->Complement();
  }

  CharacterSet Property() {
    const std::string name = Take("{") ? TakeName("}") : std::string(1, static_cast<char>(TakeSymbol()));
    const std::optional<CharacterSet> set = CharacterSet::Property(name, flags_);
    if (!set) Refuse("a Unicode block");
    return set.value_or(CharacterSet());
  }

  // After its '['.
  CharacterSet BracketedSet(int depth) {
    if (depth > kMaxClassNesting) Complain("character classes are nested too deeply");
    const bool negated = Take("^");
    std::vector<CharacterSet> operands(1);
    // A ']' that comes first is a member.
    for (SkipComments(); (operands.size() == 1 && operands[0].empty()) || !Take("]"); SkipComments()) {
      if (AtEnd()) {
        Complain("a character class is not closed");
        return {};
      }
      if (!Take("&&")) {
        operands.back().Add(Member(depth));
      } else if (operands.emplace_back(); operands.size() > kMaxClassNesting) {
        Complain("a character class has too many intersections");
      }
    }
    CharacterSet set;
    for (const CharacterSet& operand : operands) {
      if (!operand.empty()) set = set.empty() ? operand : set.Intersection(operand);
    }
    if (set.empty()) Complain("a character class is empty");
    return negated ? set.Complement() : set;
  }

  CharacterSet Member(int depth) {
    if (std::optional<CharacterSet> set = NamedOrBracketedSet(depth)) return *std::move(set);
    const char32_t first = Character();
    const char32_t last = Peek(1) != ']' && Peek(1) != '[' && Take("-") ? Character() : first;
    if (last < first) Complain("a range of characters runs backwards");
    return CharacterSet::Range(first, last, flags_);
  }

  char32_t Character() { return Take("\\") ? EscapedCharacter() : TakeSymbol(); }

  char32_t TakeSymbol() {
    if (AtEnd()) Complain("expected a character");
    return AtEnd() ? 0 : symbols_[next_++].value;
  }

  char32_t EscapedCharacter() {
    if (Take("0")) return TakeNumber(8, 1, Peek() <= '3' ? 3 : 2);
    if (Take("c")) return TakeSymbol() ^ 0x40;
    if (Take("u")) return Utf16Character();
    if (Take("x{")) {
      const char32_t c = TakeNumber(16, 1, SIZE_MAX);
      if (!Take("}")) Complain("expected '}'");
      return c;
    }
    if (Take("x")) return TakeNumber(16, 2, 2);
    if (Take("N")) Refuse("a character's name");
    if (const size_t control = std::string_view("aefnrt").find(Peek()); control != std::string_view::npos) {
      ++next_;
      return U"\a\x1b\f\n\r\t"[control];
    }
    if (kLetters.contains(Peek()) || kDigits.contains(Peek())) Complain("unknown escape");
    return TakeSymbol();
  }

  char32_t Utf16Character() {
    const char32_t high = TakeNumber(16, 4, 4);
    const size_t end = next_;
    const char32_t low = high >> 10 == 0xD800 >> 10 && Take(R"(\u)") ? TakeNumber(16, 4, 4) : 0;
    if (low >> 10 == 0xDC00 >> 10) return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
    next_ = end;
    return high;
  }

  std::vector<Symbol> symbols_;
  size_t length_;
  size_t next_ = 0;
  uint32_t flags_;
  std::vector<uint32_t> outer_flags_;  // One for each open group.
  int captures_ = 0;
  bool may_repeat_ = false;
  std::string out_;
  Status status_;
};

}  // namespace

StatusOr<std::string> TranslateJavaPattern(std::string_view pattern, uint32_t flags) {
  if (pattern.size() > kMaxPatternBytes) {
    return Error(Code::kInvalidArgument, "is longer than {} bytes", kMaxPatternBytes);
  }
  if ((flags & java_flag::kCanonicalEquivalence) != 0) {
    return Error(Code::kUnsupported, "uses CANON_EQ, which Kasatka does not support");
  }
  return Translator(pattern, flags).Run();
}

}  // namespace kasatka
