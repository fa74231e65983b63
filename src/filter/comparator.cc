#include "filter/comparator.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "filter/big_decimal.h"
#include "filter/java_names.h"
#include "proto/comparator.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

using Made = StatusOr<std::unique_ptr<Comparator>>;

constexpr int kNoMatch = -1;

// `compare` takes the bytes and the comparand, and gives an int or a StatusOr of one.
template <typename Function>
std::unique_ptr<Comparator> NewComparator(std::string comparand, Function compare) {
  class Adapter final : public Comparator {
   public:
    Adapter(std::string comparand, Function compare) : Comparator(std::move(comparand)), compare_(std::move(compare)) {}

    int Compare(std::string_view bytes, Status& failure) override {
      const auto order = compare_(bytes, comparand());
      if constexpr (std::same_as<decltype(order), const int>) {
        return order;
      } else {
        if (order.ok()) return *order;
        failure = order.status();
        return kNoMatch;
      }
    }

   private:
    Function compare_;
  };
  return std::make_unique<Adapter>(std::move(comparand), std::move(compare));
}

Made Binary(const pb::BinaryComparator& proto) {
  return NewComparator(proto.comparable().value(), [](auto bytes, auto& value) { return CompareBytes(bytes, value); });
}

std::unique_ptr<Comparator> NewComponentComparator(const std::string& value, size_t offset) {
  return NewComparator(value, [offset](std::string_view bytes, std::string_view part) {
    return CompareBytes(bytes.substr(std::min(offset, bytes.size()), part.size()), part);
  });
}

Made BinaryPrefix(const pb::BinaryComparator& proto) { return NewComponentComparator(proto.comparable().value(), 0); }

Made BinaryComponent(const pb::BinaryComponentComparator& proto) {
  return NewComponentComparator(proto.value(), proto.offset());
}

StatusOr<int> CompareLongs(std::string_view a, std::string_view b) {
  if (a.size() != sizeof(int64_t)) {
    return Error(Code::kInvalidArgument, "LongComparator needs 8 bytes, but met {}", a.size());
  }
  const auto x = LoadBigEndian<int64_t>(a.data());
  const auto y = LoadBigEndian<int64_t>(b.data());
  return static_cast<int>(x > y) - static_cast<int>(x < y);
}

template <StatusOr<int> (*kCompare)(std::string_view, std::string_view)>
Made Numeric(const pb::BinaryComparator& proto) {
  const std::string& number = proto.comparable().value();
  RETURN_IF_ERROR(kCompare(number, number).status());
  return NewComparator(number, [](auto bytes, auto& value) { return kCompare(bytes, value); });
}

Made Bit(const pb::BitComparator& proto) {
  const auto compare = [op = proto.bitwise_op()](std::string_view bytes, std::string_view bits) {
    const auto gives_zero = [op](char a, char b) {
      return (op == pb::BitComparator::AND ? a & b : (op == pb::BitComparator::OR ? a | b : a ^ b)) == 0;
    };
    return bytes.size() != bits.size() || std::ranges::equal(bytes, bits, gives_zero) ? kNoMatch : 0;
  };
  return NewComparator(proto.comparable().value(), compare);
}

// Whatever is stored is not null, even if it is empty.
Made Null(std::string_view /*message*/) {
  return NewComparator("", [](std::string_view /*bytes*/, std::string_view /*nothing*/) { return kNoMatch; });
}

Made Substring(const pb::SubstringComparator& proto) {
  std::string scratch;
  std::string wanted(ToLowerUtf8(proto.substr(), scratch));
  return NewComparator(std::move(wanted), [scratch](std::string_view bytes, std::string_view part) mutable {
    const std::string_view text = ToLowerUtf8(bytes, scratch);
    return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr ? 0 : kNoMatch;
  });
}

StatusOr<Charset> CharsetNamed(std::string_view name) {
  const std::string upper = ToUpper(name);
  if (upper.empty() || upper == "UTF-8" || upper == "UTF8") return Charset::kUtf8;
  if (upper == "ISO-8859-1" || upper == "ISO8859_1" || upper == "LATIN1") return Charset::kLatin1;
  if (upper == "US-ASCII" || upper == "ASCII") return Charset::kAscii;
  return Error(Code::kUnsupported, "Kasatka does not support the charset {}; use UTF-8, ISO-8859-1 or US-ASCII",
               Printable(name));
}

// HBase's two engines take the same dialect.
Made RegexString(const pb::RegexStringComparator& proto) {
  if (proto.has_engine() && proto.engine() != "JAVA" && proto.engine() != "JONI") {
    return Error(Code::kUnsupported, "Kasatka does not support the regex engine {}", Printable(proto.engine()));
  }
  ASSIGN_OR_RETURN(const Charset charset, CharsetNamed(proto.charset()));
  ASSIGN_OR_RETURN(Regex regex, Regex::Compile(proto.pattern(), Regex::Scope::kAnywhere, proto.pattern_flags()));
  return NewComparator(proto.pattern(), [=](std::string_view bytes, std::string_view /*pattern*/) -> StatusOr<int> {
    ASSIGN_OR_RETURN(const bool found, regex.Matches(bytes, charset));
    return found ? 0 : kNoMatch;
  });
}

template <typename Proto, Made (*kMake)(const Proto&)>
Made Decode(std::string_view message) {
  Proto proto;
  if (!Parse(message, proto)) return Error(Code::kInvalidArgument, "a comparator's message is malformed");
  return kMake(proto);
}

struct ComparatorKind {
  std::string_view name;
  Made (*decode)(std::string_view message);
};

constexpr auto kKinds = std::to_array<ComparatorKind>({
    {"BinaryComparator", Decode<pb::BinaryComparator, Binary>},
    {"BinaryPrefixComparator", Decode<pb::BinaryComparator, BinaryPrefix>},
    {"BinaryComponentComparator", Decode<pb::BinaryComponentComparator, BinaryComponent>},
    {"LongComparator", Decode<pb::BinaryComparator, Numeric<CompareLongs>>},
    {"BigDecimalComparator", Decode<pb::BinaryComparator, Numeric<CompareBigDecimals>>},
    {"BitComparator", Decode<pb::BitComparator, Bit>},
    {"NullComparator", Null},
    {"SubstringComparator", Decode<pb::SubstringComparator, Substring>},
    {"RegexStringComparator", Decode<pb::RegexStringComparator, RegexString>},
});

}  // namespace

StatusOr<std::unique_ptr<Comparator>> MakeComparator(const SerializedObject& serialized) {
  const auto* kind = std::ranges::find(kKinds, ShortFilterName(serialized.class_name), &ComparatorKind::name);
  if (kind == kKinds.end()) {
    return Error(Code::kUnsupported, "Kasatka does not support the comparator {}", Printable(serialized.class_name));
  }
  return kind->decode(serialized.bytes);
}

StatusOr<std::string> ComparandOf(const SerializedObject& comparator) {
  ASSIGN_OR_RETURN(const auto made, MakeComparator(comparator));
  return made->comparand();
}

}  // namespace kasatka
