// Filters that take or leave whole rows, and never seek.
#include <array>

#include "base/random.h"
#include "filter/decoder.h"

namespace kasatka {
namespace {

// Decides when it is shown a row's key.
class RowKeyFilter : public Filter {
 public:
  bool ExcludesRowKey(std::string_view row) final { return excluded_ = !Takes(row); }
  Verdict Judge(const Cell& /*cell*/) final { return excluded_ ? Verdict::kNextRow : Verdict::kInclude; }
  bool ExcludesRow() final { return excluded_; }
  void EndRow() final { excluded_ = false; }

 private:
  virtual bool Takes(std::string_view row) = 0;

  bool excluded_ = false;
};

class RowFilter final : public RowKeyFilter {
 public:
  RowFilter(const pb::ValueFilter& proto, const FilterDecoder& decoder)
      : comparison_(decoder.Decode(proto.compare_filter().compare_op(), proto.compare_filter().comparator())) {}

 private:
  bool Takes(std::string_view row) override { return comparison_.Passes(row); }

  Comparison comparison_;
};

class RandomRowFilter final : public RowKeyFilter {
 public:
  RandomRowFilter(const pb::RandomRowFilter& proto, const FilterDecoder& /*decoder*/) : chance_(proto.chance()) {}

  bool NeedsWholeRow() const override { return true; }

 private:
  bool Takes(std::string_view /*row*/) override {
    return static_cast<float>(random_.Next() >> 40) * 0x1p-24F < chance_;
  }

  float chance_;
  Random random_{Random::FreshSeed()};
};

class InclusiveStopFilter final : public Filter {
 public:
  InclusiveStopFilter(const pb::InclusiveStopFilter& proto, const FilterDecoder& decoder)
      : last_row_(proto.stop_row_key()), reversed_(decoder.reversed) {
    decoder.Require(proto.has_stop_row_key(), "it has no row");
  }

  bool IsDone() const override { return done_; }
  bool ExcludesRowKey(std::string_view row) override { return done_ |= reversed_ ? row < last_row_ : row > last_row_; }
  Verdict Judge(const Cell& /*cell*/) override { return done_ ? Verdict::kNextRow : Verdict::kInclude; }

 private:
  std::string last_row_;
  bool reversed_;
  bool done_ = false;
};

class PageFilter final : public Filter {
 public:
  PageFilter(const pb::PageFilter& proto, const FilterDecoder& decoder) : rows_left_(proto.page_size()) {
    decoder.Require(rows_left_ >= 0, "its size is negative");
  }

  bool IsDone() const override { return rows_left_ <= 0; }
  bool NeedsWholeRow() const override { return true; }
  bool ExcludesRow() override { return --rows_left_ < 0; }

 private:
  int64_t rows_left_;
};

class FilterAllFilter final : public Filter {
 public:
  FilterAllFilter(const pb::EmptyMsg& /*proto*/, const FilterDecoder& /*decoder*/) {}

  Verdict Judge(const Cell& /*cell*/) override { return Verdict::kSkip; }
  bool NeedsWholeRow() const override { return true; }
  bool ExcludesRow() override { return true; }
};

constexpr auto kKinds = std::to_array<FilterKind>({
    {"RowFilter", DecodeFilter<RowFilter, pb::ValueFilter>},
    {"RandomRowFilter", DecodeFilter<RandomRowFilter, pb::RandomRowFilter>},
    {"InclusiveStopFilter", DecodeFilter<InclusiveStopFilter, pb::InclusiveStopFilter>},
    {"PageFilter", DecodeFilter<PageFilter, pb::PageFilter>},
    {"FilterAllFilter", DecodeFilter<FilterAllFilter, pb::EmptyMsg>},
});

}  // namespace

std::span<const FilterKind> RowFilters() { return kKinds; }

}  // namespace kasatka
