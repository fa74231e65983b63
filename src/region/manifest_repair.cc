#include "region/manifest_repair.h"

#include "fs/files.h"
#include "model/paths.h"
#include "proto/convert.h"
#include "region/reference.h"
#include "region/stamper.h"
#include "region/store_file.h"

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

StatusOr<Manifest> ManifestOfFolder(FileSystem& fs, const RegionInfo& region, const TableSchema& schema,
                                    int64_t now_millis) {
  BlockCache no_cache(0);
  Manifest manifest{.highest_stamp = now_millis + Stamper::kMaxLeadMillis};
  for (const FamilySchema& family : schema.families) {
    const std::string folder = JoinPath(RegionPath(region), family.name);
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, folder));
    std::multimap<uint64_t, Manifest::File> by_age;
    for (const std::string& name : names) {
      Manifest::File entry{.name = name};
      if (name.contains('.')) {
        ASSIGN_OR_RETURN(entry.half, ReadHalf(fs, JoinPath(folder, name)));
      }
      ASSIGN_OR_RETURN(const auto file, StoreFile::Open(fs, no_cache, region, family.name, entry, Caching::kNever));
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
