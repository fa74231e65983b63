#include "model/region_info.h"

#include <optional>
#include <tuple>

#include "base/checksum.h"

namespace kasatka {
namespace {

// Meta is named in an older style, with no hash at the end.
constexpr std::string_view kMetaRegionName = "hbase:meta,,1";
constexpr std::string_view kMetaEncodedName = "1588230740";

// A row with fewer parts sorts first. The start key may hold commas, so it runs from the first comma to the last.
auto SplitMetaRow(std::string_view row) {
  using Part = std::optional<std::string_view>;
  const size_t first = row.find(',');
  const size_t last = row.rfind(',');
  if (first == std::string_view::npos) return std::tuple(row, Part(), Part());
  if (first == last) return std::tuple(row.substr(0, first), Part(row.substr(first + 1)), Part());
  return std::tuple(row.substr(0, first), Part(row.substr(first + 1, last - first - 1)), Part(row.substr(last + 1)));
}

}  // namespace

RegionInfo::RegionInfo(TableName table, std::string start_key, std::string end_key, uint64_t id)
    : table_(std::move(table)),
      start_key_(std::move(start_key)),
      end_key_(std::move(end_key)),
      id_(id),
      name_(fmt::format("{},{},{}", table_.name(), start_key_, id_)),
      encoded_name_(name_ == kMetaRegionName ? std::string(kMetaEncodedName) : Md5Hex(name_)) {
  if (name_ != kMetaRegionName) name_ += "." + encoded_name_ + ".";
}

const RegionInfo& RegionInfo::Meta() {
  static const RegionInfo meta(TableName::Meta(), "", "", 1);
  return meta;
}

std::string_view EncodedNameOf(std::string_view region_name) {
  if (region_name.size() > kEncodedRegionNameLength + 2 && region_name.back() == '.') {
    return region_name.substr(region_name.size() - kEncodedRegionNameLength - 1, kEncodedRegionNameLength);
  }
  return region_name == kMetaRegionName ? kMetaEncodedName : region_name;
}

int CompareMetaRows(std::string_view a, std::string_view b) {
  const auto order = SplitMetaRow(a) <=> SplitMetaRow(b);
  return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
}

}  // namespace kasatka
