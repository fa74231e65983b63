#pragma once

#include <optional>
#include <string>

#include "filter/comparator.h"
#include "model/cell.h"
#include "model/query.h"

namespace kasatka {

// What a row must hold for a write to take effect.
struct Condition {
  // Unlike in a filter, the value is the left operand.
  struct Comparison {
    CompareOp op = CompareOp::kEqual;
    std::string value;
  };

  // Given the first cell that the query finds, or null.
  bool IsMetBy(const Cell* found) const {
    if (!comparison) return found != nullptr;
    // An empty value asks only whether the cell is empty or absent.
    if (comparison->value.empty())
      return (found == nullptr || found->value.empty()) != (comparison->op == CompareOp::kNotEqual);
    return found != nullptr && Holds(comparison->op, CompareBytes(comparison->value, found->value));
  }

  Query query;  // Of one row.
  std::optional<Comparison> comparison;
};

}  // namespace kasatka
