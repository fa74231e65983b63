#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "model/query.h"

namespace kasatka {

// The numbers are HBase's.
enum class CompareOp : uint8_t { kLess, kLessOrEqual, kEqual, kNotEqual, kGreaterOrEqual, kGreater, kNoOp };

// Whether "a op b" is true, given the sign of comparing a with b. kNoOp is never true.
inline bool Holds(CompareOp op, int order) {
  switch (op) {
    case CompareOp::kLess:
      return order < 0;
    case CompareOp::kLessOrEqual:
      return order <= 0;
    case CompareOp::kEqual:
      return order == 0;
    case CompareOp::kNotEqual:
      return order != 0;
    case CompareOp::kGreaterOrEqual:
      return order >= 0;
    case CompareOp::kGreater:
      return order > 0;
    case CompareOp::kNoOp:
      break;
  }
  return false;
}

// For one thread at a time.
class Comparator {
 public:
  explicit Comparator(std::string comparand) : comparand_(std::move(comparand)) {}
  virtual ~Comparator() = default;

  const std::string& comparand() const { return comparand_; }

  // Negative if `bytes` are less than the comparand, or if they do not match a pattern. Sets `failure` if they cannot
  // be compared.
  virtual int Compare(std::string_view bytes, Status& failure) = 0;

 private:
  std::string comparand_;
};

StatusOr<std::unique_ptr<Comparator>> MakeComparator(const SerializedObject& serialized);

// The bytes that a comparator was made from, which is all of it that a conditional write uses.
StatusOr<std::string> ComparandOf(const SerializedObject& comparator);

}  // namespace kasatka
