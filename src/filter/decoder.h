#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "filter/comparator.h"
#include "filter/filter.h"
#include "proto/convert.h"
#include "proto/filter.pb.h"

namespace kasatka {

// "These bytes, an operator, a comparand".
class Comparison {
 public:
  Comparison(CompareOp op, std::unique_ptr<Comparator> comparator, Status& failure)
      : op_(op), comparator_(std::move(comparator)), failure_(failure) {}

  bool is_no_op() const { return op_ == CompareOp::kNoOp; }

  // After a failure nothing is compared, for the scan may take a while to notice and a runaway regex is slow.
  bool Passes(std::string_view bytes) {
    return !is_no_op() && failure_.ok() && Holds(op_, comparator_->Compare(bytes, failure_));
  }

 private:
  CompareOp op_;
  std::unique_ptr<Comparator> comparator_;
  Status& failure_;
};

// What a filter is built with, besides its message. After a complaint, what is built is thrown away unused.
struct FilterDecoder {
  // For the filters within this one. It takes the bytes out of `filter`, or each level would hold a copy of all below.
  std::unique_ptr<Filter> Decode(pb::Filter& filter) const;

  Comparison Decode(pb::CompareType op, const pb::Comparator& comparator) const;

  void Require(bool condition, std::string_view otherwise) const;

  std::string_view name;
  int depth = 0;
  bool reversed = false;
  Status& complaint;  // The first.
  Status& failure;    // As for MakeFilter.
};

struct FilterKind {
  std::string_view name;
  std::unique_ptr<Filter> (*decode)(std::string message, const FilterDecoder& decoder);
};

template <typename Proto>
Proto ParseFilterMessage(std::string& message, const FilterDecoder& decoder) {
  Proto proto;
  decoder.Require(Parse(message, proto), "its message is malformed");
  std::string().swap(message);
  return proto;
}

// For a filter that is constructed from its message and the decoder.
template <typename Concrete, typename Proto>
std::unique_ptr<Filter> DecodeFilter(std::string message, const FilterDecoder& decoder) {
  auto proto = ParseFilterMessage<Proto>(message, decoder);
  return std::make_unique<Concrete>(proto, decoder);
}

std::span<const FilterKind> ColumnFilters();
std::span<const FilterKind> CompositeFilters();
std::span<const FilterKind> RowFilters();
std::span<const FilterKind> RowSeekingFilters();
std::span<const FilterKind> ValueFilters();

}  // namespace kasatka
