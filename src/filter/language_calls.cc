#include "filter/language_calls.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/java_pattern.h"
#include "base/regex.h"
#include "base/text.h"
#include "filter/java_names.h"
#include "proto/filter.pb.h"

namespace kasatka {
namespace {

// Reads a call's arguments in order, and keeps the first complaint.
class Arguments {
 public:
  explicit Arguments(const std::vector<FilterWord>& words) : words_(words) {}

  bool HasMore() const { return next_ < words_.size(); }
  const Status& status() const { return status_; }

  // About the argument that was read last.
  void Require(bool condition, std::string_view otherwise) {
    if (!condition && status_.ok()) status_ = FilterStringError(words_[next_ - 1].position, otherwise);
  }

  const std::string& Bytes() {
    const FilterWord& word = words_[next_++];
    Require(word.quoted, "expected text in single quotes");
    return word.text;
  }

  int64_t Number(int64_t max) {
    const int64_t number = ParseInteger(Bare()).value_or(-1);
    Require(number >= 0 && number <= max, fmt::format("expected a whole number from 0 to {}", max));
    return number;
  }

  int32_t Count() { return static_cast<int32_t>(Number(INT32_MAX)); }

  bool Boolean() {
    const std::string word = ToUpper(Bare());
    Require(word == "TRUE" || word == "FALSE", "expected true or false");
    return word == "TRUE";
  }

  // An operator and a comparator.
  template <typename Proto>
  void Comparison(Proto* proto) {
    constexpr auto kOperators = std::to_array<std::string_view>({"<", "<=", "=", "!=", ">=", ">"});  // By number.
    const auto* found = std::ranges::find(kOperators, Bare());
    Require(found != kOperators.end(), "expected one of < <= = != >= >");
    proto->set_compare_op(static_cast<pb::CompareType>(found - kOperators.begin()));
    Comparator(proto->compare_op(), proto->mutable_comparator());
  }

 private:
  std::string_view Bare() {
    const FilterWord& word = words_[next_++];
    return word.quoted ? std::string_view() : word.text;
  }

  void Comparator(pb::CompareType op, pb::Comparator* out) {
    const std::string& text = Bytes();
    const size_t colon = text.find(':');
    const std::string type = text.substr(0, colon == std::string::npos ? 0 : colon);
    const std::string value = text.substr(colon + 1);
    const auto fill = [out](std::string_view name, const auto& proto) {
      out->set_name(FilterClassName(name));
      out->set_serialized_comparator(proto.SerializeAsString());
    };
    if (type == "binary" || type == "binaryprefix") {
      pb::BinaryComparator proto;
      proto.mutable_comparable()->set_value(value);
      return fill(type == "binary" ? "BinaryComparator" : "BinaryPrefixComparator", proto);
    }
    Require(type == "substring" || type == "regexstring" || type == "regexstringnocase",
            "expected a comparator that starts binary:, binaryprefix:, substring:, regexstring: or regexstringnocase:");
    Require(op == pb::EQUAL || op == pb::NOT_EQUAL, "a substring or a regular expression goes only with = or !=");
    std::string scratch;
    if (type == "substring") {
      pb::SubstringComparator proto;
      proto.set_substr(std::string(ToLowerUtf8(value, scratch)));
      return fill("SubstringComparator", proto);
    }
    pb::RegexStringComparator proto;
    proto.set_pattern(std::string(ToUtf8(value, Charset::kUtf8, scratch)));
    proto.set_pattern_flags(java_flag::kDotAll | (type == "regexstring" ? 0 : java_flag::kCaseInsensitive));
    proto.set_charset("UTF-8");
    proto.set_engine("JAVA");
    const Status compiled = Regex::Compile(proto.pattern(), Regex::Scope::kAnywhere, proto.pattern_flags()).status();
    Require(compiled.ok(), compiled.message());
    fill("RegexStringComparator", proto);
  }

  const std::vector<FilterWord>& words_;
  size_t next_ = 0;
  Status status_;
};

void NoArguments(Arguments& /*in*/, pb::EmptyMsg& /*out*/) {}
void KeyOnly(Arguments& in, pb::KeyOnlyFilter& out) { out.set_len_as_val(in.HasMore() && in.Boolean()); }
void Prefix(Arguments& in, pb::PrefixFilter& out) { out.set_prefix(in.Bytes()); }
void InclusiveStop(Arguments& in, pb::InclusiveStopFilter& out) { out.set_stop_row_key(in.Bytes()); }
void Page(Arguments& in, pb::PageFilter& out) { out.set_page_size(in.Number(INT64_MAX)); }
void ColumnCountGet(Arguments& in, pb::ColumnCountGetFilter& out) { out.set_limit(in.Count()); }
void Compare(Arguments& in, pb::ValueFilter& out) { in.Comparison(out.mutable_compare_filter()); }

void ColumnPagination(Arguments& in, pb::ColumnPaginationFilter& out) {
  out.set_limit(in.Count());
  out.set_offset(in.Count());
}

void MultipleColumnPrefix(Arguments& in, pb::MultipleColumnPrefixFilter& out) {
  std::set<std::string> prefixes;
  while (in.HasMore()) in.Require(prefixes.insert(in.Bytes()).second, "prefixes must be distinct");
  for (const std::string& prefix : prefixes) out.add_sorted_prefixes(prefix);
}

void Timestamps(Arguments& in, pb::TimestampsFilter& out) {
  std::set<int64_t> timestamps;
  while (in.HasMore()) timestamps.insert(in.Number(INT64_MAX));
  for (const int64_t timestamp : timestamps) out.add_timestamps(timestamp);
  out.set_can_hint(false);
}

void ColumnRange(Arguments& in, pb::ColumnRangeFilter& out) {
  if (const std::string& min = in.Bytes(); !min.empty()) out.set_min_column(min);
  out.set_min_column_inclusive(in.Boolean());
  if (const std::string& max = in.Bytes(); !max.empty()) out.set_max_column(max);
  out.set_max_column_inclusive(in.Boolean());
}

void ColumnValue(Arguments& in, pb::ColumnValueFilter& out) {
  out.set_family(in.Bytes());
  out.set_qualifier(in.Bytes());
  in.Comparison(&out);
}

void SingleColumnValue(Arguments& in, pb::SingleColumnValueFilter& out) {
  out.set_column_family(in.Bytes());
  out.set_column_qualifier(in.Bytes());
  in.Comparison(&out);
  out.set_filter_if_missing(in.HasMore() && in.Boolean());
  out.set_latest_version_only(!in.HasMore() || in.Boolean());
}

void SingleColumnValueExclude(Arguments& in, pb::SingleColumnValueExcludeFilter& out) {
  SingleColumnValue(in, *out.mutable_single_column_value_filter());
}

void DependentColumn(Arguments& in, pb::DependentColumnFilter& out) {
  out.set_column_family(in.Bytes());
  out.set_column_qualifier(in.Bytes());
  out.set_drop_dependent_column(in.HasMore() && in.Boolean());
  out.mutable_compare_filter()->set_compare_op(pb::NO_OP);
  if (in.HasMore()) in.Comparison(out.mutable_compare_filter());
}

template <typename Proto>
std::string Fill(void (*fill)(Arguments&, Proto&), Arguments& in) {
  Proto proto;
  fill(in, proto);
  return proto.SerializeAsString();
}

template <auto kFill>
std::string Encode(Arguments& in) {
  return Fill(kFill, in);
}

struct Signature {
  std::string_view name;
  std::string_view counts;  // The numbers of arguments that it takes, in words for users. Empty for any.
  std::string (*encode)(Arguments&);

  bool Takes(size_t count) const { return counts.empty() || counts.contains(std::to_string(count)); }
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"ColumnCountGetFilter", "1", Encode<ColumnCountGet>},
    {"ColumnPaginationFilter", "2", Encode<ColumnPagination>},
    {"ColumnPrefixFilter", "1", Encode<Prefix>},
    {"ColumnRangeFilter", "4", Encode<ColumnRange>},
    {"ColumnValueFilter", "4", Encode<ColumnValue>},
    {"DependentColumnFilter", "2, 3 or 5", Encode<DependentColumn>},
    {"FamilyFilter", "2", Encode<Compare>},
    {"FirstKeyOnlyFilter", "0", Encode<NoArguments>},
    {"InclusiveStopFilter", "1", Encode<InclusiveStop>},
    {"KeyOnlyFilter", "0 or 1", Encode<KeyOnly>},
    {"MultipleColumnPrefixFilter", "", Encode<MultipleColumnPrefix>},
    {"PageFilter", "1", Encode<Page>},
    {"PrefixFilter", "1", Encode<Prefix>},
    {"QualifierFilter", "2", Encode<Compare>},
    {"RowFilter", "2", Encode<Compare>},
    {"SingleColumnValueExcludeFilter", "4 or 6", Encode<SingleColumnValueExclude>},
    {"SingleColumnValueFilter", "4 or 6", Encode<SingleColumnValue>},
    {"TimestampsFilter", "", Encode<Timestamps>},
    {"ValueFilter", "2", Encode<Compare>},
});

void Embed(const SerializedObject& filter, pb::Filter* out) {
  out->set_name(filter.class_name);
  out->set_serialized_filter(filter.bytes);
}

}  // namespace

Status FilterStringError(size_t position, std::string_view cause) {
  return Error(Code::kInvalidArgument, "the filter string is wrong at character {}: {}", position + 1, cause);
}

StatusOr<SerializedObject> FilterOfCall(const FilterWord& name, const std::vector<FilterWord>& arguments) {
  const auto* signature = std::ranges::find(kSignatures, name.text, &Signature::name);
  if (signature == kSignatures.end()) {
    return FilterStringError(name.position, fmt::format("the language has no filter named {}", name.text));
  }
  if (!signature->Takes(arguments.size())) {
    return FilterStringError(name.position, fmt::format("{} takes {} argument{}, not {}", name.text, signature->counts,
                                                        signature->counts == "1" ? "" : "s", arguments.size()));
  }
  Arguments in(arguments);
  std::string message = signature->encode(in);
  RETURN_IF_ERROR(in.status());
  return SerializedObject{FilterClassName(name.text), std::move(message)};
}

SerializedObject FilterOfJunction(Junction junction, const std::vector<SerializedObject>& members) {
  pb::FilterList list;
  list.set_operator_(junction == Junction::kAnd ? pb::FilterList::MUST_PASS_ALL : pb::FilterList::MUST_PASS_ONE);
  for (const SerializedObject& member : members) Embed(member, list.add_filters());
  return {FilterClassName("FilterList"), list.SerializeAsString()};
}

SerializedObject FilterAround(std::string_view name, const SerializedObject& inner) {
  pb::FilterWrapper wrapper;
  Embed(inner, wrapper.mutable_filter());
  return {FilterClassName(name), wrapper.SerializeAsString()};
}

}  // namespace kasatka
