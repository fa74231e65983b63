#include "regionserver/aggregates.h"

#include <bit>
#include <cmath>
#include <optional>

#include "filter/big_decimal.h"
#include "region/scanner.h"

namespace kasatka {
namespace {

constexpr std::string_view kInterpreterPackage = "org.apache.hadoop.hbase.client.coprocessor.";

// The kinds of number. Each ignores a value that is not of its width.

struct Longs {
  using Number = uint64_t;  // So that it wraps, as in Java.
  static StatusOr<std::optional<Number>> Read(std::string_view value) {
    return value.size() == sizeof(Number) ? std::optional(LoadBigEndian<Number>(value.data())) : std::nullopt;
  }
  static Number Zero() { return 0; }
  static StatusOr<Number> Add(Number a, Number b) { return a + b; }
  static StatusOr<Number> Square(Number a) { return a * a; }
  static StatusOr<bool> Less(Number a, Number b) { return static_cast<int64_t>(a) < static_cast<int64_t>(b); }
  static std::string Encode(Number number) {
    pb::LongMsg message;
    message.set_long_msg(static_cast<int64_t>(number));
    return message.SerializeAsString();
  }
};

struct Doubles {
  using Number = double;
  static StatusOr<std::optional<Number>> Read(std::string_view value) {
    if (value.size() != sizeof(Number)) return std::nullopt;
    return std::bit_cast<Number>(LoadBigEndian<uint64_t>(value.data()));
  }
  static Number Zero() { return 0; }
  static StatusOr<Number> Add(Number a, Number b) { return a + b; }
  static StatusOr<Number> Square(Number a) { return a * a; }
  static StatusOr<bool> Less(Number a, Number b) { return !std::isnan(a) && (a < b || std::isnan(b)); }
  static std::string Encode(Number number) {
    pb::DoubleMsg message;
    message.set_double_msg(number);
    return message.SerializeAsString();
  }
};

struct BigDecimals {
  using Number = std::string;
  static constexpr int32_t kScale = 2;
  static StatusOr<std::optional<Number>> Read(std::string_view value) {
    ASSIGN_OR_RETURN(Number number, RoundBigDecimal(value, kScale));
    return number;
  }
  static Number Zero() { return ToBigEndian(kScale) + '\0'; }
  static StatusOr<Number> Add(const Number& a, const Number& b) { return AddBigDecimals(a, b); }
  static StatusOr<Number> Square(const Number& a) {
    ASSIGN_OR_RETURN(const Number square, MultiplyBigDecimals(a, a));
    return RoundBigDecimal(square, kScale);
  }
  static StatusOr<bool> Less(const Number& a, const Number& b) {
    ASSIGN_OR_RETURN(const int order, CompareBigDecimals(a, b));
    return order < 0;
  }
  static std::string Encode(const Number& number) {
    pb::BigDecimalMsg message;
    message.set_bigdecimal_msg(number);
    return message.SerializeAsString();
  }
};

// Calls `visit(value, starts_row)` for each cell, in bounded memory. Returns the number of rows.
template <typename Visit>
StatusOr<uint64_t> ForEachCell(AggregateInput& input, Visit visit) {
  ASSIGN_OR_RETURN(Snapshot snapshot, input.contents.TakeSnapshot());
  RegionScanner scanner(input.contents, input.clock, std::move(snapshot), std::move(input.query));
  const ScanLimits limits{.max_weight = 256 * kKiB, .deadline = input.deadline, .partial_rows = true};
  uint64_t rows = 0;
  Buffer row;
  Buffer spare;
  for (bool more = true; more; scanner.PinHistory()) {
    ScanBatch batch;
    batch.cells.Swap(spare);
    RETURN_IF_ERROR(scanner.Fill(limits, Blocking::kAllowed, batch));
    if (batch.end == ScanBatch::End::kOutOfTime) return Error(Code::kTimedOut, "the client's timeout has passed");
    for (const Cell& cell : Cells(batch.cells.view())) {
      const bool starts_row = !SameBytes(cell.row, row.view());
      if (starts_row) row.Assign(cell.row);
      rows += starts_row ? 1 : 0;
      RETURN_IF_ERROR(visit(cell.value, starts_row));
    }
    more = batch.end == ScanBatch::End::kFull;
    spare.Swap(batch.cells);
    spare.Clear();
  }
  input.contents.read_count += rows;
  return rows;
}

StatusOr<pb::AggregateResponse> CountRows(AggregateInput& input) {
  if (!input.query.filter) input.query.family_limit = 1;
  ASSIGN_OR_RETURN(const uint64_t rows, ForEachCell(input, [](std::string_view, bool) { return Status(); }));
  pb::AggregateResponse response;
  response.add_first_part(ToBigEndian(rows));
  return response;
}

template <typename Kind>
StatusOr<pb::AggregateResponse> FindExtreme(AggregateInput& input, bool largest) {
  std::optional<typename Kind::Number> best;
  const auto visit = [&](std::string_view value, bool /*starts_row*/) -> Status {
    ASSIGN_OR_RETURN(auto number, Kind::Read(value));
    if (!number) return {};
    ASSIGN_OR_RETURN(const bool better,
                     !best ? true : (largest ? Kind::Less(*best, *number) : Kind::Less(*number, *best)));
    if (better) best = std::move(number);
    return {};
  };
  RETURN_IF_ERROR(ForEachCell(input, visit).status());
  pb::AggregateResponse response;
  if (best) response.add_first_part(Kind::Encode(*best));
  return response;
}

// The client works out averages, deviations and medians from these sums.
template <typename Kind>
StatusOr<pb::AggregateResponse> AddUp(AggregateInput& input, std::string_view method) {
  const bool with_squares = method == "GetStd";
  bool found = false;
  typename Kind::Number sum = Kind::Zero();
  typename Kind::Number row_sum = sum;
  typename Kind::Number squares = sum;  // Of each row's sum.
  const auto end_row = [&]() -> Status {
    ASSIGN_OR_RETURN(const auto square, Kind::Square(std::exchange(row_sum, Kind::Zero())));
    ASSIGN_OR_RETURN(squares, Kind::Add(squares, square));
    return {};
  };
  const auto visit = [&](std::string_view value, bool starts_row) -> Status {
    if (with_squares && starts_row) RETURN_IF_ERROR(end_row());
    ASSIGN_OR_RETURN(const auto number, Kind::Read(value));
    if (!number) return {};
    found = true;
    ASSIGN_OR_RETURN(sum, Kind::Add(sum, *number));
    if (!with_squares) return {};
    ASSIGN_OR_RETURN(row_sum, Kind::Add(row_sum, *number));
    return {};
  };
  ASSIGN_OR_RETURN(const uint64_t rows, ForEachCell(input, visit));
  RETURN_IF_ERROR(end_row());

  pb::AggregateResponse response;
  if (!found && method != "GetMedian") return response;
  response.add_first_part(Kind::Encode(sum));
  if (with_squares) response.add_first_part(Kind::Encode(squares));
  if (method == "GetMedian") response.add_first_part(Kind::Encode(sum));  // HBase takes every cell for a weight too.
  if (with_squares || method == "GetAvg") response.set_second_part(ToBigEndian(rows));
  return response;
}

template <typename Kind>
StatusOr<pb::AggregateResponse> AggregateAs(std::string_view method, AggregateInput& input) {
  if (method == "GetMax" || method == "GetMin") return FindExtreme<Kind>(input, method == "GetMax");
  if (method == "GetSum" || method == "GetAvg" || method == "GetStd" || method == "GetMedian") {
    return AddUp<Kind>(input, method);
  }
  return Error(Code::kUnknownProtocol, "AggregateService has no method {}", Printable(method));
}

}  // namespace

StatusOr<pb::AggregateResponse> Aggregate(std::string_view method, std::string_view interpreter, AggregateInput input) {
  if (method == "GetRowNum") return CountRows(input);
  if (interpreter.starts_with(kInterpreterPackage)) {
    const std::string_view name = interpreter.substr(kInterpreterPackage.size());
    if (name == "LongColumnInterpreter") return AggregateAs<Longs>(method, input);
    if (name == "DoubleColumnInterpreter") return AggregateAs<Doubles>(method, input);
    if (name == "BigDecimalColumnInterpreter") return AggregateAs<BigDecimals>(method, input);
  }
  return Error(Code::kUnsupported, "Kasatka does not support the column interpreter {}", Printable(interpreter));
}

}  // namespace kasatka
