// Filters made of others. Many filters keep count of what they are asked, so which members are asked what, and in
// which order, is exactly as in HBase.
#include <algorithm>
#include <array>
#include <vector>

#include "filter/decoder.h"

namespace kasatka {
namespace {

// How much a verdict passes over, after its own cell.
enum class Reach : uint8_t { kNothing, kColumn, kRow };

Reach ReachOf(Verdict verdict) {
  if (verdict == Verdict::kIncludeThenNextColumn || verdict == Verdict::kNextColumn) return Reach::kColumn;
  return verdict == Verdict::kIncludeThenNextRow || verdict == Verdict::kNextRow ? Reach::kRow : Reach::kNothing;
}

Verdict VerdictOf(bool include, Reach reach) {
  if (reach == Reach::kNothing) return include ? Verdict::kInclude : Verdict::kSkip;
  if (reach == Reach::kColumn) return include ? Verdict::kIncludeThenNextColumn : Verdict::kNextColumn;
  return include ? Verdict::kIncludeThenNextRow : Verdict::kNextRow;
}

// Has at least one member.
class FilterList : public Filter {
 public:
  FilterList(pb::FilterList& proto, const FilterDecoder& decoder) : reversed_(decoder.reversed) {
    for (pb::Filter& member : *proto.mutable_filters()) {
      std::unique_ptr<Filter> filter = decoder.Decode(member);
      const bool is_asked_for_hints = filter && filter->IsAskedForHints();
      members_.push_back({std::move(filter), is_asked_for_hints});
    }
  }

  bool NeedsFamily(std::string_view family) const final {
    return Any([&](Filter& filter) { return filter.NeedsFamily(family); });
  }
  void Transform(Cell& cell) final {
    for (const Member& member : members_) {
      if (Includes(member.verdict)) member.filter->Transform(cell);
    }
  }
  bool NeedsWholeRow() const final {
    return Any([](Filter& filter) { return filter.NeedsWholeRow(); });
  }
  bool DropsFromRow(const Cell& cell) const final {
    return Any([&](Filter& filter) { return filter.DropsFromRow(cell); });
  }
  void EndRow() final {
    for (Member& member : members_) {
      member.filter->EndRow();
      member.verdict = Verdict::kSkip;
    }
  }

 protected:
  struct Member {
    std::unique_ptr<Filter> filter;
    bool is_asked_for_hints;
    Verdict verdict = Verdict::kSkip;  // On the last cell that the list judged.
  };

  template <typename Test>
  bool Any(Test test) const {
    for (const Member& member : members_) {
      if (test(*member.filter)) return true;
    }
    return false;
  }

  // HBase reverses the whole order, even within a row, where a reversed scan goes forwards.
  bool Precedes(const CellKey& a, const CellKey& b) const {
    int order = CompareBytes(a.row, b.row);
    if (order == 0) order = CompareBytes(a.family, b.family);
    if (order == 0) order = CompareInRow(a, b);
    return reversed_ ? order > 0 : order < 0;
  }

  std::vector<Member> members_;

 private:
  bool reversed_;
};

class MustPassAll final : public FilterList {
 public:
  using FilterList::FilterList;

  bool IsDone() const override {
    return Any([](Filter& filter) { return filter.IsDone(); });
  }

  // A row is let in while some member may yet have a hint for it.
  bool ExcludesRowKey(std::string_view row) override {
    bool excluded = false;
    bool may_hint = false;
    for (const Member& member : members_) {
      if (member.filter->IsDone()) return true;
      const bool excludes = member.filter->ExcludesRowKey(row);
      excluded |= excludes;
      may_hint |= !excludes && member.is_asked_for_hints;
    }
    return excluded && !may_hint;
  }

  Verdict Judge(const Cell& cell) override {
    bool include = true;
    bool seek = false;
    Reach reach = Reach::kNothing;
    for (Member& member : members_) {
      if (include) {
        member.verdict = member.filter->IsDone() ? Verdict::kNextRow : member.filter->Judge(cell);
        include = Includes(member.verdict);
        reach = std::max(reach, ReachOf(member.verdict));
      } else {
        member.verdict = member.is_asked_for_hints ? member.filter->Judge(cell) : Verdict::kSkip;
      }
      seek |= member.verdict == Verdict::kSeekToHint;
    }
    return seek ? Verdict::kSeekToHint : VerdictOf(include, reach);
  }

  std::optional<CellKey> Hint(const Cell& cell) override {
    std::optional<CellKey> furthest;
    for (const Member& member : members_) {
      if (member.verdict != Verdict::kSeekToHint || member.filter->IsDone()) continue;
      const std::optional<CellKey> hint = member.filter->Hint(cell);
      if (hint && (!furthest || Precedes(*furthest, *hint))) furthest = hint;
    }
    return furthest;
  }

  bool ExcludesRow() override {
    return Any([](Filter& filter) { return filter.ExcludesRow(); });
  }
};

class MustPassOne final : public FilterList {
 public:
  using FilterList::FilterList;

  bool IsDone() const override {
    return !Any([](Filter& filter) { return !filter.IsDone(); });
  }

  bool ExcludesRowKey(std::string_view row) override {
    bool excluded = true;
    for (const Member& member : members_) excluded &= member.filter->IsDone() || member.filter->ExcludesRowKey(row);
    return excluded;
  }

  Verdict Judge(const Cell& cell) override {
    bool any_asked = false;
    bool any_passes_over = false;
    bool include = false;
    bool seek = true;
    Reach reach = Reach::kRow;
    for (Member& member : members_) {
      if (member.filter->IsDone()) {
        member.verdict = Verdict::kSkip;
        continue;
      }
      member.verdict = Ask(member, cell);
      any_asked = true;
      any_passes_over |= member.verdict != Verdict::kInclude && member.verdict != Verdict::kSkip;
      include |= Includes(member.verdict);
      seek &= member.verdict == Verdict::kSeekToHint;
      reach = std::min(reach, ReachOf(member.verdict));
    }
    if (any_passes_over) Remember(cell);
    if (!any_asked) return Verdict::kSkip;
    return seek ? Verdict::kSeekToHint : VerdictOf(include, reach);
  }

  std::optional<CellKey> Hint(const Cell& cell) override {
    std::optional<CellKey> nearest;
    for (const Member& member : members_) {
      if (member.filter->IsDone()) continue;
      const std::optional<CellKey> hint = member.filter->Hint(cell);
      if (!hint) return std::nullopt;
      if (!nearest || Precedes(*hint, *nearest)) nearest = hint;
    }
    return nearest;
  }

  bool ExcludesRow() override {
    return !Any([](Filter& filter) { return !filter.ExcludesRow(); });
  }

 private:
  // A member is not shown the cells that it meant to pass over.
  Verdict Ask(const Member& member, const Cell& cell) {
    const Reach reach = ReachOf(member.verdict);
    if (reach != Reach::kNothing && SameBytes(cell.family, family_.view()) &&
        (reach == Reach::kRow || SameBytes(cell.qualifier, qualifier_.view()))) {
      return VerdictOf(false, reach);
    }
    if (member.verdict == Verdict::kSeekToHint) {
      const auto hint = member.filter->Hint({{cell.row, family_.view(), qualifier_.view(), timestamp_}});
      if (hint && Precedes(cell, *hint)) return Verdict::kSeekToHint;
    }
    return member.filter->Judge(cell);
  }

  void Remember(const Cell& cell) {
    family_.Assign(cell.family);
    qualifier_.Assign(cell.qualifier);
    timestamp_ = cell.timestamp;
  }

  // Of the last cell judged, if any member meant to pass over what follows it.
  Buffer family_;
  Buffer qualifier_;
  int64_t timestamp_ = 0;
};

std::unique_ptr<Filter> DecodeList(std::string message, const FilterDecoder& decoder) {
  auto proto = ParseFilterMessage<pb::FilterList>(message, decoder);
  decoder.Require(proto.has_operator_(), "it has no operator");
  if (proto.filters().empty()) return std::make_unique<Filter>();
  if (proto.operator_() == pb::FilterList::MUST_PASS_ALL) return std::make_unique<MustPassAll>(proto, decoder);
  return std::make_unique<MustPassOne>(proto, decoder);
}

// HBase does not tell a wrapped filter that the scan is reversed.
std::unique_ptr<Filter> DecodeWrapped(pb::FilterWrapper& proto, FilterDecoder decoder) {
  decoder.Require(proto.has_filter(), "it wraps no filter");
  decoder.reversed = false;
  return decoder.Decode(*proto.mutable_filter());
}

std::unique_ptr<Filter> DecodePlainWrapper(std::string message, const FilterDecoder& decoder) {
  auto proto = ParseFilterMessage<pb::FilterWrapper>(message, decoder);
  return DecodeWrapped(proto, decoder);
}

// Watches for the first cell on which another filter's verdict is more than kInclude.
class Watcher : public Filter {
 public:
  Watcher(pb::FilterWrapper& proto, const FilterDecoder& decoder) : inner_(DecodeWrapped(proto, decoder)) {}

  bool NeedsFamily(std::string_view family) const final { return inner_->NeedsFamily(family); }
  Verdict Judge(const Cell& cell) final {
    const Verdict verdict = inner_->Judge(cell);
    tripped_ |= verdict != Verdict::kInclude;
    return verdict;
  }
  void Transform(Cell& cell) final { inner_->Transform(cell); }
  bool NeedsWholeRow() const final { return true; }

 protected:
  std::unique_ptr<Filter> inner_;
  bool tripped_ = false;
};

class SkipFilter final : public Watcher {
 public:
  using Watcher::Watcher;

  bool ExcludesRow() override { return tripped_; }
  void EndRow() override {
    inner_->EndRow();
    tripped_ = false;
  }
};

class WhileMatchFilter final : public Watcher {
 public:
  using Watcher::Watcher;

  bool IsDone() const override { return tripped_ || inner_->IsDone(); }
  bool ExcludesRowKey(std::string_view row) override { return IsDone() || Note(inner_->ExcludesRowKey(row)); }
  bool ExcludesRow() override { return Note(inner_->ExcludesRow()); }
  void EndRow() override { inner_->EndRow(); }

 private:
  bool Note(bool excluded) {
    tripped_ |= excluded;
    return excluded;
  }
};

constexpr auto kKinds = std::to_array<FilterKind>({
    {"FilterList", DecodeList},
    {"SkipFilter", DecodeFilter<SkipFilter, pb::FilterWrapper>},
    {"WhileMatchFilter", DecodeFilter<WhileMatchFilter, pb::FilterWrapper>},
    {"FilterWrapper", DecodePlainWrapper},
});

}  // namespace

std::span<const FilterKind> CompositeFilters() { return kKinds; }

}  // namespace kasatka
