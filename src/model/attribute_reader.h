#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/config.h"
#include "base/status.h"
#include "base/text.h"

namespace kasatka {

// Reads typed attributes, and keeps the first complaint.
class AttributeReader {
 public:
  explicit AttributeReader(const Config& attributes) : attributes_(attributes) {}

  const Status& status() const { return status_; }

  int64_t Number(std::string_view key, int64_t fallback, int64_t min, int64_t max) {
    const auto found = attributes_.find(key);
    if (found == attributes_.end()) return fallback;
    const std::optional<int64_t> value = ParseByteSize(found->second);
    if (value && *value >= min && *value <= max) return *value;
    Fail(Error(Code::kInvalidArgument, "{} is '{}', but must be a number from {}{}", key, Printable(found->second), min,
               max == INT64_MAX ? " up" : fmt::format(" to {}", max)));
    return fallback;
  }

  // The position of the value among `words`.
  template <typename Index>
  Index Choice(std::string_view key, std::span<const std::string_view> words, Index fallback) {
    const auto found = attributes_.find(key);
    if (found == attributes_.end()) return fallback;
    const auto word = std::ranges::find(words, ToUpper(found->second));
    if (word != words.end()) return static_cast<Index>(word - words.begin());
    std::string choices;
    for (const std::string_view choice : words) choices += fmt::format("{}{}", choices.empty() ? "" : ", ", choice);
    Fail(Error(Code::kInvalidArgument, "{} is '{}', but must be one of {}", key, Printable(found->second), choices));
    return fallback;
  }

  // The first is the default.
  size_t Choice(std::string_view key, std::initializer_list<std::string_view> words) {
    return Choice(key, words, size_t{0});
  }

  bool Flag(std::string_view key, bool fallback) {
    return attributes_.contains(key) ? Choice(key, {"FALSE", "TRUE"}) == 1 : fallback;
  }

  void RefuseIf(bool used, std::string_view feature) {
    if (used) Fail(Error(Code::kUnsupported, "Kasatka does not support {}", feature));
  }

 private:
  void Fail(Status status) {
    if (status_.ok()) status_ = std::move(status);
  }

  const Config& attributes_;
  Status status_;
};

}  // namespace kasatka
