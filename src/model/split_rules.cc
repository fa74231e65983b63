#include "model/split_rules.h"

#include <algorithm>
#include <map>

#include "base/bytes.h"

namespace kasatka {
namespace {

constexpr std::string_view kPolicyPackage = "org.apache.hadoop.hbase.regionserver.";
constexpr size_t kMaxGrowingRegions = 100;

}  // namespace

StatusOr<SplitRules> SplitRules::Parse(const Settings& table_settings) {
  static const std::map<std::string_view, Growth> growths = {
      {"BusyRegionSplitPolicy", Growth::kCubic},
      {"ConstantSizeRegionSplitPolicy", Growth::kConstant},
      {"DelimitedKeyPrefixRegionSplitPolicy", Growth::kCubic},
      {"DisabledRegionSplitPolicy", Growth::kNever},
      {"IncreasingToUpperBoundRegionSplitPolicy", Growth::kCubic},
      {"KeyPrefixRegionSplitPolicy", Growth::kCubic},
      {"SteppingSplitPolicy", Growth::kStepping},
  };
  std::string_view policy = table_settings.split_policy;
  if (policy.starts_with(kPolicyPackage)) policy.remove_prefix(kPolicyPackage.size());
  if (!growths.contains(policy)) {
    return Error(Code::kUnsupported, "Kasatka does not support the split policy {}",
                 Printable(table_settings.split_policy));
  }

  SplitRules rules;
  rules.growth_ = growths.at(policy);
  rules.max_bytes_ = table_settings.max_region_bytes;
  rules.first_bytes_ =
      table_settings.first_split_bytes > 0 ? table_settings.first_split_bytes : 2 * table_settings.flush_bytes;
  if (policy == "KeyPrefixRegionSplitPolicy" || table_settings.split_restriction == "KeyPrefix") {
    rules.prefix_length_ = table_settings.split_prefix_length;
  }
  if (policy == "DelimitedKeyPrefixRegionSplitPolicy" || table_settings.split_restriction == "DelimitedKeyPrefix") {
    rules.delimiter_ = table_settings.split_delimiter;
  }
  return rules;
}

uint64_t SplitRules::MaxBytes(size_t regions) const {
  if (growth_ == Growth::kNever) return UINT64_MAX;
  const bool grows =
      (growth_ == Growth::kStepping && regions == 1) || (growth_ == Growth::kCubic && regions <= kMaxGrowingRegions);
  return grows ? std::min(max_bytes_, first_bytes_ * regions * regions * regions) : max_bytes_;
}

std::string SplitRules::Restrict(std::string row) const {
  if (prefix_length_ > 0) row.resize(std::min(row.size(), prefix_length_));
  if (!delimiter_.empty()) row.resize(std::min(row.size(), row.find(delimiter_)));
  return row;
}

}  // namespace kasatka
