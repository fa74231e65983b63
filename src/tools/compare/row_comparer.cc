#include "tools/compare/row_comparer.h"

#include <algorithm>

#include "base/plural.h"

namespace kasatka::compare {
namespace {

constexpr uint32_t kCellsPerPiece = 64;
constexpr size_t kShownBytes = 48;

Query AsSent(Query query) {
  query.time_range.max = INT64_MAX;
  query.max_versions = INT32_MAX;
  query.batch = kCellsPerPiece;
  return query;
}

// A side with no more cells comes last.
int CompareInOneRow(const Cell* a, const Cell* b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? 1 : -1;
  const int order = CompareBytes(a->family, b->family);
  return order != 0 ? order : CompareInRow(*a, *b);
}

std::string Excerpt(std::string_view bytes, size_t from = 0) {
  return fmt::format("{}{}{}", from > 0 ? "..." : "", Printable(bytes.substr(from, kShownBytes)),
                     bytes.size() > from + kShownBytes ? "..." : "");
}

std::string DescribeCells(const Cell* here, const Cell* there) {
  const Cell& cell = here != nullptr ? *here : *there;
  const std::string name = fmt::format("{}:{} at {}", Printable(cell.family), Excerpt(cell.qualifier), cell.timestamp);
  if (here == nullptr || there == nullptr)
    return fmt::format("{} is only {}", name, here != nullptr ? "here" : "there");
  const size_t alike = std::ranges::mismatch(here->value, there->value).in1 - here->value.begin();
  const size_t from = alike < kShownBytes ? 0 : alike - (kShownBytes / 4);
  return fmt::format("{} is '{}' here and '{}' there", name, Excerpt(here->value, from), Excerpt(there->value, from));
}

}  // namespace

RowVerdict::Kind RowVerdict::kind() const {
  if (differences == 0) return Kind::kSame;
  if (recent_columns > 0 || (cells_here > 0 && cells_there > 0)) return Kind::kDifferent;
  return cells_here > 0 ? Kind::kOnlyHere : Kind::kOnlyThere;
}

std::string RowVerdict::Describe() const {
  if (kind() != Kind::kDifferent) {
    return fmt::format("only {}, with {}", cells_here > 0 ? "here" : "there", CountOf(differences, "cell"));
  }
  if (differences == 1) return first_difference;
  return fmt::format("{}, and {}", first_difference, CountOf(differences - 1, "more difference"));
}

RowComparer::Stream::Stream(const Side& side, const Query& query)
    : name_(side.name), scanner_(side.table.Scan(AsSent(query))) {}

const Cell* RowComparer::Stream::CurrentIn(std::string_view row) const {
  return current() != nullptr && SameBytes(cell_->row, row) ? current() : nullptr;
}

Status RowComparer::Stream::Advance() {
  if (++cell_ != Cells::end()) return {};
  StatusOr<client::Row> piece = scanner_.Next();
  if (!piece.ok()) return piece.status().WithContext(name_);
  piece_ = *std::move(piece);
  cell_ = piece_.cells().begin();
  return {};
}

RowComparer::RowComparer(const Side& here, const Side& there, const Query& query)
    : until_millis_(query.time_range.max), here_(here, query), there_(there, query) {}

Status RowComparer::Next(RowVerdict& verdict) {
  if (!std::exchange(has_begun_, true)) {
    RETURN_IF_ERROR(here_.Advance());
    RETURN_IF_ERROR(there_.Advance());
  }
  verdict = {};
  for (const Cell* first : {here_.current(), there_.current()}) {
    if (first != nullptr && (verdict.key.empty() || first->row < verdict.key)) verdict.key = first->row;
  }
  while (true) {
    const Cell* here = here_.CurrentIn(verdict.key);
    const Cell* there = there_.CurrentIn(verdict.key);
    if (here == nullptr && there == nullptr) return {};
    const int order = CompareInOneRow(here, there);
    RETURN_IF_ERROR(CompareFirstCells(order <= 0 ? here : nullptr, order >= 0 ? there : nullptr, verdict));
  }
}

// Moves past them. One is null if its side has no cell with the other's key.
Status RowComparer::CompareFirstCells(const Cell* here, const Cell* there, RowVerdict& verdict) {
  if (const Cell& cell = here != nullptr ? *here : *there; cell.timestamp >= until_millis_) {
    ++verdict.recent_columns;
    return PassOverColumn(cell);
  }
  const bool is_same = here != nullptr && there != nullptr && here->value == there->value;
  if (!is_same && verdict.differences++ == 0) verdict.first_difference = DescribeCells(here, there);
  if (here != nullptr) {
    ++verdict.cells_here;
    RETURN_IF_ERROR(here_.Advance());
  }
  if (there == nullptr) return {};
  ++verdict.cells_there;
  return there_.Advance();
}

Status RowComparer::PassOverColumn(const Cell& newest) {
  const std::string key = EncodeKey(newest);
  const CellKey column = DecodeKey(key);
  const auto is_in_column = [&](const Cell* cell) {
    return cell != nullptr && cell->family == column.family && cell->qualifier == column.qualifier;
  };
  for (Stream* stream : {&here_, &there_}) {
    while (is_in_column(stream->CurrentIn(column.row))) RETURN_IF_ERROR(stream->Advance());
  }
  return {};
}

}  // namespace kasatka::compare
