#include "filter/filter.h"

#include <algorithm>

#include "filter/decoder.h"
#include "filter/java_names.h"

namespace kasatka {
namespace {

const FilterKind* FindKind(std::string_view name) {
  for (const auto kinds : {CompositeFilters(), ValueFilters(), ColumnFilters(), RowFilters(), RowSeekingFilters()}) {
    if (const auto found = std::ranges::find(kinds, name, &FilterKind::name); found != kinds.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Filter> FilterDecoder::Decode(pb::Filter& filter) const {
  if (!complaint.ok()) return nullptr;
  const FilterKind* kind = FindKind(ShortFilterName(filter.name()));
  if (kind == nullptr) {
    complaint = Error(Code::kUnsupported, "Kasatka does not support the filter {}", Printable(filter.name()));
    return nullptr;
  }
  if (depth == kMaxFilterDepth) {
    complaint = Error(Code::kInvalidArgument, "filters are nested more than {} deep", kMaxFilterDepth);
    return nullptr;
  }
  return kind->decode(std::move(*filter.mutable_serialized_filter()),
                      {kind->name, depth + 1, reversed, complaint, failure});
}

Comparison FilterDecoder::Decode(pb::CompareType op, const pb::Comparator& comparator) const {
  Require(comparator.has_name() || op == pb::NO_OP, "it has no comparator");
  std::unique_ptr<Comparator> decoded;
  if (complaint.ok() && comparator.has_name()) {
    auto made = MakeComparator({comparator.name(), comparator.serialized_comparator()});
    complaint = made.status();
    if (made.ok()) decoded = *std::move(made);
  }
  return {static_cast<CompareOp>(op), std::move(decoded), failure};
}

void FilterDecoder::Require(bool condition, std::string_view otherwise) const {
  if (!condition && complaint.ok()) complaint = Error(Code::kInvalidArgument, "{} is wrong: {}", name, otherwise);
}

StatusOr<std::unique_ptr<Filter>> MakeFilter(const SerializedObject& serialized, bool reversed, Status& failure) {
  pb::Filter proto;
  proto.set_name(serialized.class_name);
  proto.set_serialized_filter(serialized.bytes);
  Status complaint;
  auto filter = FilterDecoder{.reversed = reversed, .complaint = complaint, .failure = failure}.Decode(proto);
  RETURN_IF_ERROR(complaint);
  return filter;
}

}  // namespace kasatka
