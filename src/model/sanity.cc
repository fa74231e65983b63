#include "model/sanity.h"

#include "model/attribute_reader.h"
#include "model/table_options.h"

namespace kasatka {
namespace {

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
  return in.status();
}

Status CheckFamily(const Config& properties, const FamilyOptions& family) {
  AttributeReader in(properties);
  in.Number("BLOCKSIZE", 0, kKiB, 16 * kMiB);
  in.Number("MIN_VERSIONS", 0, 0, family.max_versions);
  in.Number("DFS_REPLICATION", 0, 0, INT16_MAX);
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
