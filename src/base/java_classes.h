#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kasatka {

// A set of characters in a Java pattern, as PCRE2 source. PCRE2's brackets neither nest nor intersect, so what they
// cannot hold becomes a group that matches one character. `flags` are those of java_pattern.h.
class CharacterSet {
 public:
  static CharacterSet Range(char32_t first, char32_t last, uint32_t flags);
  // \d, \h, \s, \v or \w.
  static std::optional<CharacterSet> Shorthand(char letter, uint32_t flags);
  // \p{name}. A name that Java and PCRE2 spell alike is left for PCRE2 to check.
  static std::optional<CharacterSet> Property(std::string_view name, uint32_t flags);

  bool empty() const { return members_.empty() && alternatives_.empty(); }
  void Add(const CharacterSet& other);
  CharacterSet Intersection(const CharacterSet& other) const;
  CharacterSet Complement() const;

  // One atom, which a quantifier may follow.
  std::string Source() const;

 private:
  static CharacterSet OfMembers(std::string_view members);
  static CharacterSet OfAtom(std::string_view atom);

  std::string members_;       // What goes between brackets.
  std::string alternatives_;  // Further atoms, each after a '|'.
  int alternative_count_ = 0;
};

}  // namespace kasatka
