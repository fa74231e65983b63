#include "region/region_directory.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "fs/files.h"
#include "model/paths.h"
#include "proto/common.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

constexpr std::string_view kManifestName = ".manifest";
constexpr std::string_view kRegionInfoName = ".regioninfo";

}  // namespace

RegionDirectory::RegionDirectory(RegionEnvironment& environment, const RegionInfo& region)
    : environment_(environment), path_(RegionPath(region)) {}

Status RegionDirectory::Create(FileSystem& fs, Staging& staging, const RegionInfo& region) {
  pb::RegionInfo info;
  ToProto(region, &info);
  const std::string staged = staging.NewPath();
  RETURN_IF_ERROR(fs.MakeDirectory(staged));
  RETURN_IF_ERROR(kasatka::WriteFile(fs, JoinPath(staged, kRegionInfoName), DelimitedWithMagic(info)));
  RETURN_IF_ERROR(kasatka::WriteFile(fs, JoinPath(staged, kManifestName), Manifest().Encode()));
  RETURN_IF_ERROR(fs.Sync(staged));
  RETURN_IF_ERROR(staging.Discard(RegionPath(region)));
  return CommitRename(fs, staged, RegionPath(region));
}

StatusOr<Manifest> RegionDirectory::ReadManifest() const {
  const std::string path = JoinPath(path_, kManifestName);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(environment_.fs, path));
  StatusOr<Manifest> manifest = Manifest::Decode(bytes);
  RETURN_IF_ERROR(manifest.status().WithContext(path));
  return manifest;
}

Status RegionDirectory::WriteManifest(const Manifest& manifest) const {
  return environment_.staging.Publish(JoinPath(path_, kManifestName), manifest.Encode());
}

std::string RegionDirectory::PathOf(const std::string& family, const std::string& name) const {
  return JoinPath(JoinPath(path_, family), name);
}

StatusOr<std::shared_ptr<const StoreFile>> RegionDirectory::OpenFile(const std::string& family,
                                                                     const std::string& name) const {
  ASSIGN_OR_RETURN(auto file, environment_.fs.Open(PathOf(family, name)));
  ASSIGN_OR_RETURN(auto reader, HFileReader::Open(std::move(file), environment_.cache));
  return std::make_shared<const StoreFile>(name, std::move(reader));
}

StatusOr<StoreFiles> RegionDirectory::OpenFiles(const std::string& family, const Manifest::Store& store) const {
  StoreFiles files;
  for (const auto& [name, size] : store.files) {
    ASSIGN_OR_RETURN(files.emplace_back(), OpenFile(family, name));
    if (files.back()->reader->size() != size) {
      return Error(Code::kCorruption, "{} has {} bytes, but was written with {}", PathOf(family, name),
                   files.back()->reader->size(), size);
    }
  }
  return files;
}

Status RegionDirectory::RemoveAllBut(const Manifest& manifest) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> families, environment_.fs.List(path_));
  bool synced = false;
  const auto remove = [&](const std::string& path) {
    // The last owner may have died before its manifest was durable, and the one before still needs its files.
    if (!std::exchange(synced, true)) RETURN_IF_ERROR(environment_.fs.Sync(path_));
    return environment_.staging.Discard(path);
  };
  for (const std::string& family : families) {
    if (family.starts_with('.')) continue;
    const auto store = manifest.stores.find(family);
    if (store == manifest.stores.end()) {
      RETURN_IF_ERROR(remove(JoinPath(path_, family)));
      continue;
    }
    ASSIGN_OR_RETURN(const std::vector<std::string> names, environment_.fs.List(JoinPath(path_, family)));
    for (const std::string& name : names) {
      if (std::ranges::count(store->second.files, name, &Manifest::File::name) == 0) {
        RETURN_IF_ERROR(remove(PathOf(family, name)));
      }
    }
  }
  return {};
}

StatusOr<std::shared_ptr<const StoreFile>> RegionDirectory::WriteFile(
    const FamilyOptions& family, Tags tags, FileOrigin origin, const std::function<Status(HFileWriter&)>& fill) const {
  FileSystem& fs = environment_.fs;
  const std::string staged = environment_.staging.NewPath();
  const absl::Cleanup remove_if_left = [&] { std::ignore = fs.Remove(staged); };
  {
    ASSIGN_OR_RETURN(auto file, fs.Create(staged));
    HFileWriter writer(std::move(file), family, tags);
    RETURN_IF_ERROR(fill(writer));
    if (writer.cell_count() == 0) return std::shared_ptr<const StoreFile>();
    RETURN_IF_ERROR(writer.Finish(std::move(origin)));
  }
  const std::string name = environment_.random.HexId();
  RETURN_IF_ERROR(fs.MakeDirectory(JoinPath(path_, family.name)));
  RETURN_IF_ERROR(fs.Sync(path_));
  RETURN_IF_ERROR(CommitRename(fs, staged, PathOf(family.name, name)));
  return OpenFile(family.name, name);
}

Status RegionDirectory::RemoveFile(const std::string& family, const std::string& name) const {
  return environment_.staging.Discard(PathOf(family, name));
}

}  // namespace kasatka
