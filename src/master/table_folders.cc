#include "master/table_folders.h"

#include "base/text.h"
#include "fs/files.h"
#include "master/snapshot_files.h"
#include "model/paths.h"
#include "proto/common.pb.h"
#include "proto/seal.h"

namespace kasatka {
namespace {

using RegionIs = RegionEntry::State;

std::string DescriptorPath(const TableName& table) {
  return JoinPath(TablePath(table), ".tabledesc/.tableinfo.0000000001");
}

// HBase numbers them, and may add a period and the length.
StatusOr<std::string> NewestDescriptorPath(FileSystem& fs, const TableName& table) {
  const std::string folder = ParentOf(DescriptorPath(table));
  ASSIGN_OR_RETURN(std::vector<std::string> names, ListIfExists(fs, folder));
  std::erase_if(names, [](const std::string& name) { return !name.starts_with(".tableinfo."); });
  return names.empty() ? DescriptorPath(table) : JoinPath(folder, names.back());
}

bool HasStatedLength(const std::string& path, std::string_view bytes) {
  const std::vector<std::string_view> parts = SplitAndTrim(std::string_view(path).substr(path.rfind('/')), '.');
  return parts.size() < 4 || ParseInteger(parts[3]) == std::ssize(bytes);
}

}  // namespace

StatusOr<TableSchema> ReadTableDescriptor(FileSystem& fs, const TableName& table) {
  ASSIGN_OR_RETURN(const std::string path, NewestDescriptorPath(fs, table));
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(fs, path));
  pb::TableSchema proto;
  const bool parsed = bytes.starts_with(kProtobufMagic) && ParseSealed(bytes.substr(kProtobufMagic.size()), proto);
  StatusOr<TableSchema> schema = parsed ? FromProto(proto) : Status(Code::kCorruption);
  if (schema.ok() && schema->name == table && HasStatedLength(path, bytes)) return schema;
  return Error(Code::kCorruption, "{} is damaged, or is another table's", Printable(path));
}

// By encoded name.
StatusOr<std::map<std::string, Bequest>> TableFolders::ReadParents(const TableEntry& table) {
  std::map<std::string, Bequest> parents;
  if (table.restoring.empty()) {
    for (const RegionEntry& region : table.regions) {
      if (region.state != RegionIs::kNew) continue;
      for (const std::string& parent : region.parents) parents[parent];
    }
    for (const RegionInfo& region : table.RegionsIn(RegionIs::kRetired)) {
      if (!parents.contains(region.encoded_name())) continue;
      ASSIGN_OR_RETURN(Manifest manifest, RegionDirectory(catalog_.staging(), region).ReadManifest());
      parents[region.encoded_name()] = {region, std::move(manifest)};
    }
    return parents;
  }
  ASSIGN_OR_RETURN(SnapshotContents snapshot, ReadSnapshotContents(runtime_.fs, SnapshotPath(table.restoring)));
  for (Bequest& region : snapshot.regions) {
    // No snapshot records the first, and HBase's not the second, so each is as high as it can have been.
    region.manifest.history_floor = UINT64_MAX;
    region.manifest.highest_stamp =
        std::max(region.manifest.highest_stamp, runtime_.clock.WallMillis() + Stamper::kMaxLeadMillis);
    const std::string name = region.region.encoded_name();
    parents[name] = std::move(region);
  }
  return parents;
}

Status TableFolders::CreateNewRegions(TableEntry& table) {
  if (table.RegionsIn(RegionIs::kNew).empty()) return {};
  // Unless the table is new or restored, it has one.
  if (table.RegionsIn(RegionIs::kRetired).empty() || !table.restoring.empty()) {
    RETURN_IF_ERROR(WriteDescriptor(table.schema));
  }
  ASSIGN_OR_RETURN(const auto parents, ReadParents(table));
  for (RegionEntry& region : table.regions) {
    if (region.state != RegionIs::kNew) continue;
    std::vector<Bequest> bequests;
    for (const std::string& parent : region.parents) {
      if (!parents.contains(parent)) return Error(Code::kCorruptSnapshot, "{} has lost a region", table.restoring);
      bequests.push_back(parents.at(parent));
    }
    ASSIGN_OR_RETURN(const Manifest manifest, Inherit(runtime_.fs, region.info, bequests));
    RETURN_IF_ERROR(RegionDirectory(catalog_.staging(), region.info).Create(manifest));
    region.state = RegionIs::kLive;
  }
  table.restoring.clear();
  return catalog_.Put(table);
}

Status TableFolders::ArchiveRetiredRegions(TableEntry& table) {
  const std::vector<RegionInfo> retired = table.RegionsIn(RegionIs::kRetired);
  if (retired.empty()) return {};
  for (const RegionInfo& region : retired) {
    const MutexLock lock(cleaner_.hold());  // A pass under way may not know of its heirs.
    RETURN_IF_ERROR(Archive(catalog_.staging(), RegionPath(region), DataLevel::kRegion));
  }
  cleaner_.Wake();
  std::erase_if(table.regions, [](const RegionEntry& region) { return region.state == RegionIs::kRetired; });
  return catalog_.Put(table);
}

Status TableFolders::ArchiveTable(const TableName& name) {
  const MutexLock lock(cleaner_.hold());
  cleaner_.Wake();
  return Archive(catalog_.staging(), TablePath(name), DataLevel::kTable);
}

// For HBase's own tools, and for rebuilding the catalog.
Status TableFolders::WriteDescriptor(const TableSchema& schema) {
  const std::string path = DescriptorPath(schema.name);
  RETURN_IF_ERROR(MakeDirectories(runtime_.fs, ParentOf(path)));
  pb::TableSchema proto;
  ToProto(schema, &proto);
  return catalog_.staging().Publish(path, std::string(kProtobufMagic) + Sealed(proto.SerializeAsString()));
}

Status TableFolders::RetireDroppedFamilies(const TableOptions& table, std::span<const RegionInfo> regions) {
  for (const RegionInfo& region : regions)
    RETURN_IF_ERROR(RegionDirectory(catalog_.staging(), region).Tidy(table, LastOwner::kMayHaveDied).status());
  cleaner_.Wake();
  return {};
}

}  // namespace kasatka
