#include "model/sanity.h"

#include <array>

#include "model/attribute_reader.h"
#include "model/table_options.h"

namespace kasatka {
namespace {

constexpr std::string_view kPolicyPackage = "org.apache.hadoop.hbase.regionserver.";
constexpr auto kSplitPolicies = std::to_array<std::string_view>({
    "BusyRegionSplitPolicy",
    "ConstantSizeRegionSplitPolicy",
    "DelimitedKeyPrefixRegionSplitPolicy",
    "DisabledRegionSplitPolicy",
    "IncreasingToUpperBoundRegionSplitPolicy",
    "KeyPrefixRegionSplitPolicy",
    "SteppingSplitPolicy",
});

// HBase lets a schema say most things both among its attributes and in its configuration.
template <typename Schema>
Config PropertiesOf(const Schema& schema) {
  Config all = schema.attributes;
  all.insert(schema.configuration.begin(), schema.configuration.end());
  return all;
}

Status CheckTable(const Config& properties) {
  AttributeReader in(properties);
  for (const char* key : {"MAX_FILESIZE", "hbase.hregion.max.filesize"}) in.Number(key, 0, 2 * kMiB, INT64_MAX);
  for (const char* key : {"MEMSTORE_FLUSHSIZE", "hbase.hregion.memstore.flush.size"})
    in.Number(key, 0, kMiB, INT64_MAX);
  if (const auto policy = properties.find("SPLIT_POLICY"); policy != properties.end()) {
    const std::string_view name = policy->second;
    const bool known =
        name.starts_with(kPolicyPackage) && std::ranges::count(kSplitPolicies, name.substr(kPolicyPackage.size())) > 0;
    in.RefuseIf(!known, "the split policy " + Printable(name));
  }
  return in.status();
}

Status CheckFamily(Config properties, const FamilyOptions& family) {
  constexpr const char* kPrefixLength = "RowPrefixBloomFilter.prefix_length";
  if (ToUpper(properties["BLOOMFILTER"]) == "ROWPREFIX_FIXED_LENGTH") properties.try_emplace(kPrefixLength);
  AttributeReader in(properties);
  in.Number("BLOCKSIZE", 0, kKiB, 16 * kMiB);
  in.Number("MIN_VERSIONS", 0, 0, family.max_versions);
  in.Number("DFS_REPLICATION", 0, 0, INT16_MAX);
  in.Number(kPrefixLength, 0, 1, kMaxRowLength);
  in.Choice("IN_MEMORY_COMPACTION", {"NONE", "BASIC", "EAGER", "ADAPTIVE"});
  return in.status();
}

}  // namespace

Status CheckNewSchema(const TableSchema& schema, const Settings& server_settings) {
  ASSIGN_OR_RETURN(const TableOptions table, TableOptions::Parse(schema, server_settings));
  if (!table.settings.sanity_checks) return {};
  Status status = CheckTable(PropertiesOf(schema));
  for (size_t i = 0; i < schema.families.size() && status.ok(); ++i) {
    status = CheckFamily(PropertiesOf(schema.families[i]), table.families[i])
                 .WithContext(fmt::format("family '{}'", Printable(schema.families[i].name)));
  }
  if (status.ok()) return status;
  return Error(Code::kInvalidArgument, "table {}: {}. Set hbase.table.sanity.checks to false on the table to allow it",
               schema.name.name(), status.message());
}

}  // namespace kasatka
