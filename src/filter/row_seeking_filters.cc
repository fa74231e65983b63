// Filters that know the next row worth reading. In a reversed scan, a hint is the first row that may be read.
#include <algorithm>
#include <array>
#include <vector>

#include "filter/decoder.h"
#include "model/row_order.h"

namespace kasatka {
namespace {

class RowSeekingFilter : public Filter {
 public:
  explicit RowSeekingFilter(const FilterDecoder& decoder) : reversed_(decoder.reversed) {}

  bool IsDone() const final { return done_; }
  bool IsAskedForHints() const final { return true; }

 protected:
  // Negative if the scan comes to `a` before `b`.
  int ScanOrder(std::string_view a, std::string_view b) const {
    return reversed_ ? CompareBytes(b, a) : CompareBytes(a, b);
  }

  bool reversed_;
  bool done_ = false;
};

class PrefixFilter final : public RowSeekingFilter {
 public:
  PrefixFilter(const pb::PrefixFilter& proto, const FilterDecoder& decoder)
      : RowSeekingFilter(decoder),
        has_prefix_(proto.has_prefix()),
        prefix_(proto.prefix()),
        first_row_(reversed_ ? RowAfterPrefix(prefix_) : prefix_) {}

  bool ExcludesRowKey(std::string_view row) override {
    if (!has_prefix_ || done_) return true;
    const int order = ScanOrder(row.substr(0, prefix_.size()), prefix_);
    is_early_ = order < 0;
    matches_ = order == 0;
    return done_ = order > 0;
  }

  Verdict Judge(const Cell& /*cell*/) override {
    if (is_early_) return Verdict::kSeekToHint;
    return matches_ ? Verdict::kInclude : Verdict::kNextRow;
  }

  std::optional<CellKey> Hint(const Cell& /*cell*/) override { return CellKey::FirstOnRow(first_row_); }
  bool ExcludesRow() override { return !matches_; }
  void EndRow() override { matches_ = false; }

 private:
  bool has_prefix_;
  std::string prefix_;
  std::string first_row_;
  bool is_early_ = false;
  bool matches_ = false;
};

class MultiRowRangeFilter final : public RowSeekingFilter {
 public:
  MultiRowRangeFilter(const pb::MultiRowRangeFilter& proto, const FilterDecoder& decoder)
      : RowSeekingFilter(decoder), failure_(decoder.failure) {
    decoder.Require(proto.row_range_list_size() > 0, "it has no ranges");
    for (const pb::RowRange& given : proto.row_range_list()) {
      Range range{{given.start_row(), given.start_row_inclusive()}, {given.stop_row(), given.stop_row_inclusive()}};
      decoder.Require(range.to.row.empty() || range.from.row < range.to.row ||
                          (range.from.row == range.to.row && range.to.inclusive),
                      "a range stops before it starts");
      if (reversed_) std::swap(range.from, range.to);
      ranges_.push_back(std::move(range));
    }
    std::ranges::sort(ranges_, [this](const Range& a, const Range& b) {
      if (a.from.row == b.from.row) return a.from.inclusive && !b.from.inclusive;
      return a.from.row.empty() || (!b.from.row.empty() && ScanOrder(a.from.row, b.from.row) < 0);
    });
  }

  // Ranges may overlap: of those that the scan has not left, the first to start decides.
  bool ExcludesRowKey(std::string_view row) override {
    while (current_ < ranges_.size() && IsPast(row, ranges_[current_].to)) ++current_;
    done_ = current_ == ranges_.size();
    verdict_ = done_ ? Verdict::kNextRow : VerdictAt(row, ranges_[current_].from);
    return false;
  }

  Verdict Judge(const Cell& /*cell*/) override {
    if (verdict_) return *verdict_;
    failure_ = Error(Code::kInvalidArgument, "MultiRowRangeFilter is not shown row keys here, as within a SkipFilter");
    return Verdict::kNextRow;
  }

  std::optional<CellKey> Hint(const Cell& /*cell*/) override {
    return done_ ? std::nullopt : std::optional(CellKey::FirstOnRow(ranges_[current_].from.row));
  }

 private:
  struct Bound {
    std::string row;  // Empty for none.
    bool inclusive;
  };
  struct Range {
    Bound from;  // In the direction of the scan.
    Bound to;
  };

  bool IsPast(std::string_view row, const Bound& to) const {
    return !to.row.empty() && ScanOrder(row, to.row) >= (to.inclusive ? 1 : 0);
  }

  Verdict VerdictAt(std::string_view row, const Bound& from) const {
    const int order = from.row.empty() ? 1 : ScanOrder(row, from.row);
    if (order < 0) return Verdict::kSeekToHint;
    return order > 0 || from.inclusive ? Verdict::kInclude : Verdict::kNextRow;
  }

  Status& failure_;
  std::vector<Range> ranges_;
  size_t current_ = 0;
  std::optional<Verdict> verdict_;
};

// A row key with some of its bytes fixed.
class FuzzyKey {
 public:
  // A mask as users write it has 0 for a fixed byte. The Java client sends 0xFF for that, and `wildcard` for the rest.
  FuzzyKey(std::string key, std::string mask, char wildcard) : key_(std::move(key)), mask_(std::move(mask)) {
    const bool is_converted = std::ranges::all_of(mask_, [=](char c) { return c == kFixed || c == wildcard; });
    for (char& c : mask_) c = c == kFixed || (c == 0 && !is_converted) ? kFixed : '\0';
    mask_.resize(mask_.find_last_of(kFixed) + 1);
    key_.resize(mask_.size());
    for (size_t i = 0; i < key_.size(); ++i) key_[i] &= mask_[i];
  }

  // As in HBase, a short row matches if it does as far as it goes.
  bool Matches(std::string_view row) const { return Mismatch(row) == std::string_view::npos; }

  // The closest start of a matching row, beyond one that does not match. False if there is none.
  bool Next(std::string_view row, bool reversed, std::string& next) const {
    size_t kept = Mismatch(row);
    if (kept == std::string_view::npos) return false;
    next.assign(row.substr(0, kept));
    const char first = reversed ? '\xFF' : '\0';
    if ((static_cast<uint8_t>(row[kept]) > static_cast<uint8_t>(key_[kept])) != reversed) {
      while (kept > 0 && (mask_[kept - 1] == kFixed || row[kept - 1] == static_cast<char>(~first))) --kept;
      if (kept == 0) return false;
      next.resize(kept);
      next.back() = static_cast<char>(next.back() + (reversed ? -1 : 1));
    }
    for (size_t i = kept; i < key_.size(); ++i) next += mask_[i] == kFixed ? key_[i] : first;
    if (reversed) next = RowAfterPrefix(next);
    return true;
  }

 private:
  static constexpr char kFixed = '\xFF';

  size_t Mismatch(std::string_view row) const {
    for (size_t i = 0; i < std::min(row.size(), key_.size()); ++i) {
      if ((row[i] & mask_[i]) != key_[i]) return i;
    }
    return std::string_view::npos;
  }

  std::string key_;
  std::string mask_;
};

class FuzzyRowFilter final : public RowSeekingFilter {
 public:
  FuzzyRowFilter(const pb::FuzzyRowFilter& proto, const FilterDecoder& decoder) : RowSeekingFilter(decoder) {
    decoder.Require(proto.fuzzy_keys_data_size() > 0, "it has no keys");
    for (const pb::BytesBytesPair& pair : proto.fuzzy_keys_data()) {
      decoder.Require(pair.first().size() == pair.second().size(), "a key and its mask differ in length");
      keys_.emplace_back(pair.first(), pair.second(), proto.is_mask_v2() ? 2 : 0);
    }
  }

  Verdict Judge(const Cell& cell) override {
    if (!matches_) matches_ = Matches(cell.row);
    return *matches_ ? Verdict::kInclude : Verdict::kSeekToHint;
  }

  std::optional<CellKey> Hint(const Cell& cell) override {
    if (hint_.empty() && !done_) {
      for (const FuzzyKey& key : keys_) {
        if (key.Next(cell.row, reversed_, candidate_) && (hint_.empty() || ScanOrder(candidate_, hint_) < 0)) {
          hint_.swap(candidate_);
        }
      }
      done_ = hint_.empty();
    }
    return done_ ? std::nullopt : std::optional(CellKey::FirstOnRow(hint_));
  }

  bool ExcludesRow() override { return !matches_.value_or(true); }

  void EndRow() override {
    matches_.reset();
    hint_.clear();
  }

 private:
  bool Matches(std::string_view row) {
    if (keys_[last_match_].Matches(row)) return true;
    const auto found = std::ranges::find_if(keys_, [row](const FuzzyKey& key) { return key.Matches(row); });
    if (found != keys_.end()) last_match_ = found - keys_.begin();
    return found != keys_.end();
  }

  std::vector<FuzzyKey> keys_;
  size_t last_match_ = 0;
  std::optional<bool> matches_;  // These two are worked out once in a row.
  std::string hint_;
  std::string candidate_;
};

constexpr auto kKinds = std::to_array<FilterKind>({
    {"PrefixFilter", DecodeFilter<PrefixFilter, pb::PrefixFilter>},
    {"MultiRowRangeFilter", DecodeFilter<MultiRowRangeFilter, pb::MultiRowRangeFilter>},
    {"FuzzyRowFilter", DecodeFilter<FuzzyRowFilter, pb::FuzzyRowFilter>},
});

}  // namespace

std::span<const FilterKind> RowSeekingFilters() { return kKinds; }

}  // namespace kasatka
