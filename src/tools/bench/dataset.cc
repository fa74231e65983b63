#include "tools/bench/dataset.h"

#include "base/checksum.h"
#include "base/settings.h"
#include "fs/local_file.h"

namespace kasatka::bench {
namespace {

constexpr uint64_t kRandomBytes = kMiB;
constexpr uint64_t kMostFileBytes = 64 * kMiB;

StatusOr<std::string> ReadValues(const Shape& shape) {
  ASSIGN_OR_RETURN(const auto file, OpenLocalFile(shape.values_file));
  if (std::cmp_less(file->size(), shape.value_bytes)) {
    return Error(Code::kInvalidArgument, "{} has {} bytes, which is less than one value", Printable(shape.values_file),
                 file->size());
  }
  std::string values(std::min(file->size(), kMostFileBytes + shape.value_bytes), '\0');
  RETURN_IF_ERROR(file->Read(0, values, Blocking::kAllowed));
  return values;
}

std::string RandomValues(const Shape& shape) {
  std::string values;
  for (Random random(shape.seed); values.size() < kRandomBytes + shape.value_bytes;) {
    values += ToBigEndian(random.Next());
  }
  return values;
}

}  // namespace

StatusOr<Dataset> Dataset::Make(Shape shape) {
  ASSIGN_OR_RETURN(std::string values, shape.values_file.empty() ? RandomValues(shape) : ReadValues(shape));
  return Dataset(std::move(shape), std::move(values));
}

Dataset::Dataset(Shape shape, std::string values)
    : shape_(std::move(shape)),
      salt_(Random(shape_.seed).Next()),
      values_(std::move(values)),
      starts_(values_.size() - shape_.value_bytes + 1) {
  const size_t digits = std::to_string(shape_.columns - 1).size();
  for (int64_t column = 0; column < shape_.columns; ++column) {
    qualifiers_.push_back(fmt::format("q{:0{}}", column, digits));
  }
}

std::string Dataset::Describe() const {
  return fmt::format("--rows {} --columns {} --value-size {} --versions {} --deleted {} --seed {}{}", shape_.rows,
                     shape_.columns, shape_.value_bytes, shape_.versions, shape_.deleted_percent, shape_.seed,
                     shape_.values_file.empty() ? "" : fmt::format(" --values (of CRC {:08x})", Crc32c(values_)));
}

std::string Dataset::Key(int64_t row) const {
  constexpr int kDigits = 15;  // Which a string holds with no allocation.
  return fmt::format("{:015x}", row * ((uint64_t{1} << (4 * kDigits)) / shape_.rows));
}

Status Dataset::Check(Cells cells, int64_t row, Columns columns) const {
  const auto wrong = [&](std::string_view how, int64_t column) {
    return Error(Code::kCorruption, "a wrong answer: the row {} {} at {}:{}", Key(row), how, kValueFamily,
                 Qualifier(column));
  };
  auto cell = cells.begin();
  if (cell != Cells::end() && cell->row != Key(row)) {
    return Error(Code::kCorruption, "a wrong answer: the row {} in place of {}", Printable(cell->row), Key(row));
  }
  const int64_t end = columns.first + columns.count;
  for (int64_t column = columns.first; column < end; ++column) {
    const std::string_view value = Value(row, column);
    for (int64_t version = 0; version < columns.versions; ++version, ++cell) {
      if (cell == Cells::end() || cell->qualifier != Qualifier(column)) return wrong("lacks a cell", column);
      if (cell->value != value) return wrong("has another value", column);
    }
  }
  return cell == Cells::end() ? Status() : wrong("has a cell too many", std::max<int64_t>(end - 1, 0));
}

}  // namespace kasatka::bench
