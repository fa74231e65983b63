// Filters that choose cells by their place in a row.
#include <algorithm>
#include <array>
#include <vector>

#include "filter/decoder.h"

namespace kasatka {
namespace {

CellKey StartOfColumn(const Cell& cell, std::string_view qualifier) {
  return {.row = cell.row, .family = cell.family, .qualifier = qualifier};
}

template <typename Repeated>
auto Sorted(const Repeated& field) {
  std::vector<typename Repeated::value_type> values(field.begin(), field.end());
  std::ranges::sort(values);
  return values;
}

class ColumnPrefixFilter final : public Filter {
 public:
  ColumnPrefixFilter(const pb::PrefixFilter& proto, const FilterDecoder& /*decoder*/) : prefixes_{proto.prefix()} {}

  ColumnPrefixFilter(const pb::MultipleColumnPrefixFilter& proto, const FilterDecoder& decoder)
      : prefixes_(Sorted(proto.sorted_prefixes())) {
    decoder.Require(std::ranges::adjacent_find(prefixes_) == prefixes_.end(), "prefixes must be distinct");
    if (prefixes_.empty()) prefixes_.emplace_back();
  }

  // As in HBase only the closest prefix is tried, so that with "a" and "ab" the qualifier "ac" does not pass.
  Verdict Judge(const Cell& cell) override {
    const auto next = std::ranges::upper_bound(prefixes_, cell.qualifier);
    if (next != prefixes_.begin() && cell.qualifier.starts_with(next[-1])) return Verdict::kInclude;
    if (next == prefixes_.end()) return Verdict::kNextRow;
    next_prefix_ = *next;
    return Verdict::kSeekToHint;
  }

  std::optional<CellKey> Hint(const Cell& cell) override { return StartOfColumn(cell, next_prefix_); }
  bool IsAskedForHints() const override { return true; }

 private:
  std::vector<std::string> prefixes_;
  std::string_view next_prefix_;
};

class ColumnRangeFilter final : public Filter {
 public:
  ColumnRangeFilter(const pb::ColumnRangeFilter& proto, const FilterDecoder& /*decoder*/)
      : min_(proto.min_column()),
        max_(proto.max_column()),
        includes_min_(proto.min_column_inclusive() || !proto.has_min_column()),
        includes_max_(proto.max_column_inclusive()),
        has_max_(proto.has_max_column()) {}

  Verdict Judge(const Cell& cell) override {
    const int order = CompareBytes(cell.qualifier, min_);
    if (order < 0) return Verdict::kSeekToHint;
    if (order == 0 && !includes_min_) return Verdict::kNextColumn;
    const bool is_past = has_max_ && CompareBytes(cell.qualifier, max_) >= (includes_max_ ? 1 : 0);
    return is_past ? Verdict::kNextRow : Verdict::kInclude;
  }

  std::optional<CellKey> Hint(const Cell& cell) override { return StartOfColumn(cell, min_); }
  bool IsAskedForHints() const override { return true; }

 private:
  std::string min_;
  std::string max_;
  bool includes_min_;
  bool includes_max_;
  bool has_max_;
};

class ColumnPaginationFilter final : public Filter {
 public:
  ColumnPaginationFilter(const pb::ColumnPaginationFilter& proto, const FilterDecoder& decoder)
      : first_column_(proto.column_offset()),
        begin_(proto.has_column_offset() ? 0 : proto.offset()),
        end_(begin_ + proto.limit()) {
    decoder.Require(begin_ >= 0 && end_ >= begin_, "its limit or offset is negative");
  }

  Verdict Judge(const Cell& cell) override {
    if (count_ >= end_) return Verdict::kNextRow;
    if (count_ == 0 && cell.qualifier < first_column_) return Verdict::kSeekToHint;
    return count_++ < begin_ ? Verdict::kNextColumn : Verdict::kIncludeThenNextColumn;
  }

  std::optional<CellKey> Hint(const Cell& cell) override { return StartOfColumn(cell, first_column_); }
  void EndRow() override { count_ = 0; }

 private:
  std::string first_column_;
  int64_t begin_;
  int64_t end_;
  int64_t count_ = 0;
};

class ColumnCountGetFilter final : public Filter {
 public:
  ColumnCountGetFilter(const pb::ColumnCountGetFilter& proto, const FilterDecoder& decoder) : limit_(proto.limit()) {
    decoder.Require(limit_ >= 0, "its limit is negative");
  }

  bool IsDone() const override { return count_ > limit_; }
  Verdict Judge(const Cell& /*cell*/) override {
    return ++count_ > limit_ ? Verdict::kNextColumn : Verdict::kIncludeThenNextColumn;
  }
  void EndRow() override { count_ = 0; }

 private:
  int64_t limit_;
  int64_t count_ = 0;
};

// Passes cells up to and including the first, or the first that has one of some qualifiers.
class FirstKeyFilter final : public Filter {
 public:
  FirstKeyFilter(const pb::EmptyMsg& /*proto*/, const FilterDecoder& /*decoder*/) {}
  FirstKeyFilter(const pb::FirstKeyValueMatchingQualifiersFilter& proto, const FilterDecoder& /*decoder*/)
      : qualifiers_(Sorted(proto.qualifiers())) {}

  Verdict Judge(const Cell& cell) override {
    if (found_) return Verdict::kNextRow;
    found_ = !qualifiers_ || std::ranges::binary_search(*qualifiers_, cell.qualifier);
    return Verdict::kInclude;
  }

  void EndRow() override { found_ = false; }

 private:
  std::optional<std::vector<std::string>> qualifiers_;
  bool found_ = false;
};

class TimestampsFilter final : public Filter {
 public:
  TimestampsFilter(const pb::TimestampsFilter& proto, const FilterDecoder& decoder)
      : timestamps_(Sorted(proto.timestamps())), can_hint_(proto.can_hint()) {
    decoder.Require(timestamps_.empty() || timestamps_.front() >= 0, "a timestamp is negative");
  }

  Verdict Judge(const Cell& cell) override {
    const auto newer = std::ranges::upper_bound(timestamps_, cell.timestamp);
    if (newer == timestamps_.begin()) return Verdict::kNextColumn;
    if (newer[-1] == cell.timestamp) return Verdict::kInclude;
    return can_hint_ ? Verdict::kSeekToHint : Verdict::kSkip;
  }

  std::optional<CellKey> Hint(const Cell& cell) override {
    CellKey key = StartOfColumn(cell, cell.qualifier);
    const auto not_older = std::ranges::lower_bound(timestamps_, cell.timestamp);
    key.timestamp = not_older == timestamps_.begin() ? INT64_MIN : not_older[-1];
    return key;
  }

  bool IsAskedForHints() const override { return true; }

 private:
  std::vector<int64_t> timestamps_;
  bool can_hint_;
};

constexpr auto kKinds = std::to_array<FilterKind>({
    {"ColumnPrefixFilter", DecodeFilter<ColumnPrefixFilter, pb::PrefixFilter>},
    {"MultipleColumnPrefixFilter", DecodeFilter<ColumnPrefixFilter, pb::MultipleColumnPrefixFilter>},
    {"ColumnRangeFilter", DecodeFilter<ColumnRangeFilter, pb::ColumnRangeFilter>},
    {"ColumnPaginationFilter", DecodeFilter<ColumnPaginationFilter, pb::ColumnPaginationFilter>},
    {"ColumnCountGetFilter", DecodeFilter<ColumnCountGetFilter, pb::ColumnCountGetFilter>},
    {"FirstKeyOnlyFilter", DecodeFilter<FirstKeyFilter, pb::EmptyMsg>},
    {"FirstKeyValueMatchingQualifiersFilter", DecodeFilter<FirstKeyFilter, pb::FirstKeyValueMatchingQualifiersFilter>},
    {"TimestampsFilter", DecodeFilter<TimestampsFilter, pb::TimestampsFilter>},
});

}  // namespace

std::span<const FilterKind> ColumnFilters() { return kKinds; }

}  // namespace kasatka
