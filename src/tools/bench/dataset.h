#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "model/cell_block.h"

namespace kasatka::bench {

inline constexpr std::string_view kValueFamily = "f";
inline constexpr std::string_view kCounterFamily = "n";

struct Shape {
  int64_t rows = 100'000;
  int64_t columns = 1;
  int64_t value_bytes = 100;
  int64_t versions = 1;
  int64_t deleted_percent = 0;
  uint64_t seed = 1;
  std::string values_file;  // Values are cut from it, or else from random bytes.
};

// A run of columns, each with this many versions.
struct Columns {
  int64_t first = 0;
  int64_t count = 1;
  int64_t versions = 1;
};

// What a table of one shape holds. Each cell follows from its row's and column's numbers, so that every answer can be
// checked with no copy of the table. Keys and qualifiers sort as their numbers do.
class Dataset {
 public:
  static StatusOr<Dataset> Make(Shape shape);

  const Shape& shape() const { return shape_; }
  // The flags that give the same cells.
  std::string Describe() const;

  // Even over HexStringSplit's regions.
  std::string Key(int64_t row) const;
  const std::string& Qualifier(int64_t column) const { return qualifiers_[column]; }
  std::string_view Value(int64_t row, int64_t column) const {
    return std::string_view(values_).substr(Hash((row * shape_.columns) + column) % starts_, shape_.value_bytes);
  }
  bool IsDeleted(int64_t row) const { return std::cmp_less(Hash(~row) % 100, shape_.deleted_percent) && row > 0; }

  // Fails unless these are exactly those columns of that row.
  Status Check(Cells cells, int64_t row, Columns columns) const;

 private:
  Dataset(Shape shape, std::string values);

  uint64_t Hash(uint64_t number) const { return Random(salt_ + number).Next(); }

  Shape shape_;
  uint64_t salt_;
  std::string values_;
  uint64_t starts_;  // The places in those where a value can begin.
  std::vector<std::string> qualifiers_;
};

}  // namespace kasatka::bench
