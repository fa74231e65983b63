// Filters that compare a part of a cell, or change its value.
#include <algorithm>
#include <array>
#include <vector>

#include "filter/decoder.h"

namespace kasatka {
namespace {

struct ColumnName {
  bool Has(const Cell& cell) const { return SameBytes(cell.qualifier, qualifier) && SameBytes(cell.family, family); }

  std::string family;
  std::string qualifier;
};

template <auto kPart, Verdict kOtherwise>
class CellPartFilter final : public Filter {
 public:
  CellPartFilter(const pb::ValueFilter& proto, const FilterDecoder& decoder)
      : comparison_(decoder.Decode(proto.compare_filter().compare_op(), proto.compare_filter().comparator())) {}

  Verdict Judge(const Cell& cell) override { return comparison_.Passes(cell.*kPart) ? Verdict::kInclude : kOtherwise; }

 private:
  Comparison comparison_;
};

class ColumnValueFilter final : public Filter {
 public:
  ColumnValueFilter(const pb::ColumnValueFilter& proto, const FilterDecoder& decoder)
      : column_{proto.family(), proto.qualifier()},
        comparison_(decoder.Decode(proto.compare_op(), proto.comparator())) {}

  bool NeedsFamily(std::string_view family) const override { return family == column_.family; }

  Verdict Judge(const Cell& cell) override {
    if (!column_.Has(cell)) return found_ ? Verdict::kNextRow : Verdict::kNextColumn;
    found_ = true;
    return comparison_.Passes(cell.value) ? Verdict::kInclude : Verdict::kSkip;
  }

  void EndRow() override { found_ = false; }

 private:
  ColumnName column_;
  Comparison comparison_;
  bool found_ = false;
};

class SingleColumnValueFilter final : public Filter {
 public:
  SingleColumnValueFilter(const pb::SingleColumnValueFilter& proto, const FilterDecoder& decoder)
      : column_{proto.column_family(), proto.column_qualifier()},
        comparison_(decoder.Decode(proto.compare_op(), proto.comparator())),
        needs_column_(proto.filter_if_missing()),
        latest_only_(proto.latest_version_only()),
        failure_(decoder.failure) {}

  SingleColumnValueFilter(const pb::SingleColumnValueExcludeFilter& proto, const FilterDecoder& decoder)
      : SingleColumnValueFilter(proto.single_column_value_filter(), decoder) {
    drops_column_ = true;
  }

  bool NeedsFamily(std::string_view family) const override { return !needs_column_ || family == column_.family; }

  Verdict Judge(const Cell& cell) override {
    if (!matched_ && !IsRejected() && column_.Has(cell)) {
      if (comparison_.is_no_op()) failure_ = Error(Code::kInvalidArgument, "SingleColumnValueFilter cannot use NO_OP");
      found_ = true;
      matched_ = comparison_.Passes(cell.value);
    }
    return IsRejected() ? Verdict::kNextRow : Verdict::kInclude;
  }

  bool NeedsWholeRow() const override { return true; }
  bool DropsFromRow(const Cell& cell) const override { return drops_column_ && column_.Has(cell); }
  bool ExcludesRow() override { return found_ ? !matched_ : needs_column_; }
  void EndRow() override { found_ = matched_ = false; }

 private:
  bool IsRejected() const { return latest_only_ && found_ && !matched_; }

  ColumnName column_;
  Comparison comparison_;
  bool needs_column_;
  bool latest_only_;
  bool drops_column_ = false;
  Status& failure_;
  bool found_ = false;
  bool matched_ = false;
};

// Keeps the cells that have the timestamp of a passing cell of one column.
class DependentColumnFilter final : public Filter {
 public:
  DependentColumnFilter(const pb::DependentColumnFilter& proto, const FilterDecoder& decoder)
      : column_{proto.column_family(), proto.column_qualifier()}, drops_column_(proto.drop_dependent_column()) {
    const pb::CompareFilter& compare = proto.compare_filter();
    if (compare.has_comparator()) comparison_.emplace(decoder.Decode(compare.compare_op(), compare.comparator()));
  }

  Verdict Judge(const Cell& cell) override {
    if (!column_.Has(cell)) return Verdict::kInclude;
    if (comparison_ && !comparison_->Passes(cell.value)) return Verdict::kSkip;
    timestamps_.push_back(cell.timestamp);
    return drops_column_ ? Verdict::kSkip : Verdict::kInclude;
  }

  bool NeedsWholeRow() const override { return true; }
  bool DropsFromRow(const Cell& cell) const override {
    return !std::ranges::binary_search(timestamps_, cell.timestamp, std::greater());
  }
  void EndRow() override { timestamps_.clear(); }

 private:
  ColumnName column_;
  std::optional<Comparison> comparison_;
  bool drops_column_;
  std::vector<int64_t> timestamps_;  // Newest first, as cells come.
};

class KeyOnlyFilter final : public Filter {
 public:
  KeyOnlyFilter(const pb::KeyOnlyFilter& proto, const FilterDecoder& /*decoder*/) : gives_length_(proto.len_as_val()) {}

  void Transform(Cell& cell) override {
    StoreBigEndian(length_.data(), static_cast<uint32_t>(cell.value.size()));
    cell.value = {length_.data(), gives_length_ ? length_.size() : 0};
    cell.tags = {};
    cell.key_value = nullptr;
  }

 private:
  bool gives_length_;
  std::array<char, sizeof(uint32_t)> length_{};
};

constexpr auto kKinds = std::to_array<FilterKind>({
    {"FamilyFilter", DecodeFilter<CellPartFilter<&Cell::family, Verdict::kNextRow>, pb::ValueFilter>},
    {"QualifierFilter", DecodeFilter<CellPartFilter<&Cell::qualifier, Verdict::kSkip>, pb::ValueFilter>},
    {"ValueFilter", DecodeFilter<CellPartFilter<&Cell::value, Verdict::kSkip>, pb::ValueFilter>},
    {"ColumnValueFilter", DecodeFilter<ColumnValueFilter, pb::ColumnValueFilter>},
    {"SingleColumnValueFilter", DecodeFilter<SingleColumnValueFilter, pb::SingleColumnValueFilter>},
    {"SingleColumnValueExcludeFilter", DecodeFilter<SingleColumnValueFilter, pb::SingleColumnValueExcludeFilter>},
    {"DependentColumnFilter", DecodeFilter<DependentColumnFilter, pb::DependentColumnFilter>},
    {"KeyOnlyFilter", DecodeFilter<KeyOnlyFilter, pb::KeyOnlyFilter>},
});

}  // namespace

std::span<const FilterKind> ValueFilters() { return kKinds; }

}  // namespace kasatka
