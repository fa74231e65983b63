#include "model/table_name.h"

#include <absl/strings/ascii.h>

#include "base/bytes.h"

namespace kasatka {
namespace {

constexpr size_t kMaxFileNameLength = 255;

// HBase takes letters of any script, which here are any bytes of a multi-byte character.
Status CheckPart(std::string_view what, std::string_view name, std::string_view punctuation) {
  if (name.empty() || name.size() > kMaxFileNameLength) {
    return Error(Code::kInvalidArgument, "a {} name must have 1 to {} bytes, not {}", what, kMaxFileNameLength,
                 name.size());
  }
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte) || !absl::ascii_isascii(byte) || punctuation.contains(c)) continue;
    return Error(Code::kInvalidArgument, "the {} name '{}' has the illegal character '{}'; use letters, digits and {}",
                 what, Printable(name), Printable({&c, 1}), punctuation);
  }
  if (name.front() == '.' || name.front() == '-') {
    return Error(Code::kInvalidArgument, "the {} name '{}' must not start with '{}'", what, name, name.front());
  }
  return {};
}

}  // namespace

Status CheckNamespaceName(std::string_view name) { return CheckPart("namespace", name, "_"); }

Status CheckSnapshotName(std::string_view name) { return CheckPart("snapshot", name, "_-."); }

StatusOr<TableName> TableName::Make(std::string_view name_space, std::string_view qualifier) {
  RETURN_IF_ERROR(CheckPart("table", qualifier, "_-."));
  if (name_space.empty() || name_space == kDefaultNamespace) return TableName(std::string(qualifier));
  RETURN_IF_ERROR(CheckNamespaceName(name_space));
  return TableName(fmt::format("{}:{}", name_space, qualifier));
}

StatusOr<TableName> TableName::Parse(std::string_view name) {
  const size_t colon = name.find(':');
  return colon == std::string_view::npos ? Make({}, name) : Make(name.substr(0, colon), name.substr(colon + 1));
}

const TableName& TableName::Meta() {
  static const TableName meta("hbase:meta");
  return meta;
}

std::string_view TableName::name_space() const {
  const size_t colon = name_.find(':');
  return colon == std::string::npos ? kDefaultNamespace : std::string_view(name_).substr(0, colon);
}

std::string_view TableName::qualifier() const { return std::string_view(name_).substr(name_.find(':') + 1); }

}  // namespace kasatka
