#include "region/manifest_repair.h"

#include "fs/files.h"
#include "model/paths.h"
#include "proto/convert.h"
#include "region/reference.h"
#include "region/stamper.h"

namespace kasatka {
namespace {

StatusOr<Manifest::Half> ReadHalf(FileSystem& fs, const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(fs, path));
  pb::Reference reference;
  StatusOr<Manifest::Half> half =
      ParseWithMagic(bytes, reference) ? FromReference(reference) : Status(Code::kCorruption);
  if (half.ok()) return half;
  return Error(Code::kCorruption, "{} is damaged", path);
}

}  // namespace

StatusOr<std::shared_ptr<const StoreFile>> OpenFromFolder(FileSystem& fs, BlockCache& cache, const RegionInfo& region,
                                                          const std::string& family, const std::string& name,
                                                          uint64_t size) {
  Manifest::File entry{.name = name, .size = size};
  if (name.find('.', name.rfind('=') + 1) != std::string::npos) {  // A link's table may have periods too.
    ASSIGN_OR_RETURN(entry.half, ReadHalf(fs, JoinPath(RegionPath(region), JoinPath(family, name))));
  }
  return StoreFile::Open(fs, cache, region, family, std::move(entry), Caching::kNever);
}

StatusOr<Manifest> ManifestOfFolder(FileSystem& fs, const RegionInfo& region, const TableSchema& schema,
                                    int64_t now_millis) {
  BlockCache no_cache(0);
  Manifest manifest{.highest_stamp = now_millis + Stamper::kMaxLeadMillis};
  for (const FamilySchema& family : schema.families) {
    const std::string folder = JoinPath(RegionPath(region), family.name);
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, folder));
    std::multimap<uint64_t, Manifest::File> by_age;
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(const auto file, OpenFromFolder(fs, no_cache, region, family.name, name));
      by_age.emplace(file->sequence_id(), file->entry());
      manifest.sequence_id = std::max(manifest.sequence_id, file->sequence_id());
    }
    Manifest::Store& store = manifest.stores[family.name];
    for (auto& [age, file] : by_age) store.files.push_back(std::move(file));
  }
  manifest.history_floor = manifest.sequence_id;
  return manifest;
}

}  // namespace kasatka
