#include "region/region_directory.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "fs/files.h"
#include "model/paths.h"
#include "proto/common.pb.h"
#include "proto/seal.h"
#include "proto/snapshot.pb.h"
#include "region/archive.h"
#include "region/file_names.h"
#include "region/reference.h"
#include "region/store_file.h"

namespace kasatka {
namespace {

constexpr std::string_view kManifestName = ".manifest";
constexpr std::string_view kRegionInfoName = ".regioninfo";

std::string EncodeRegionInfo(const RegionInfo& region) {
  pb::RegionInfo proto;
  ToProto(region, &proto);
  const std::string sealed = Sealed(proto.SerializeAsString());
  Buffer out;
  out.Append(kProtobufMagic);
  out.AppendVarint(sealed.size());
  out.Append(sealed);
  return std::string(out.view());
}

// Only HBase's own tools read these. A link is an empty file.
Status WriteLinks(FileSystem& fs, const std::string& folder, const Manifest::Store& store) {
  RETURN_IF_ERROR(fs.MakeDirectory(folder));
  std::vector<std::unique_ptr<WritableFile>> links;
  for (const Manifest::File& file : store.files) {
    ASSIGN_OR_RETURN(links.emplace_back(), fs.Create(JoinPath(folder, file.name)));
    if (file.half) RETURN_IF_ERROR(links.back()->Append(WithMagic(ToReference(*file.half))));
  }
  // Last, so that they share one commit of the disk's journal. A region that is being split is away meanwhile.
  for (const auto& link : links) RETURN_IF_ERROR(link->Finish());
  return fs.Sync(folder);
}

}  // namespace

StatusOr<RegionInfo> ReadRegionInfo(FileSystem& fs, const std::string& folder) {
  const std::string path = JoinPath(folder, kRegionInfoName);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(fs, path));
  ByteReader in(bytes);
  pb::RegionInfo proto;
  const bool parsed =
      in.Bytes(kProtobufMagic.size()) == kProtobufMagic && ParseSealed(in.Delimited(), proto) && in.ok();
  StatusOr<RegionInfo> info = parsed ? FromProto(proto) : Status(Code::kCorruption);
  if (info.ok() && RegionPath(*info) == folder) return info;
  return Error(Code::kCorruption, "{} is damaged, or is another region's", Printable(path));
}

std::string RegionDirectory::PathOf(std::string_view name) const { return JoinPath(RegionPath(region_), name); }

Status RegionDirectory::Create(const Manifest& manifest) const {
  return staging_.PublishDirectory(RegionPath(region_), [&](const std::string& folder) -> Status {
    FileSystem& fs = staging_.fs();
    for (const auto& [family, store] : manifest.stores)
      RETURN_IF_ERROR(WriteLinks(fs, JoinPath(folder, family), store));
    RETURN_IF_ERROR(WriteFile(fs, JoinPath(folder, kRegionInfoName), EncodeRegionInfo(region_)));
    return WriteFile(fs, JoinPath(folder, kManifestName), manifest.Encode());
  });
}

StatusOr<Manifest> RegionDirectory::ReadManifest() const {
  const std::string path = PathOf(kManifestName);
  const StatusOr<std::string> bytes = ReadFile(staging_.fs(), path);
  StatusOr<Manifest> manifest = bytes.ok() ? Manifest::Decode(*bytes) : bytes.status();
  const Status& status = manifest.status();
  if (status.code() != Code::kCorruption && status.code() != Code::kFileNotFound) {
    RETURN_IF_ERROR(status.WithContext(path));
    return manifest;
  }
  return Error(status.code(), "{}: {}. `kasatka check --repair` rebuilds it", path,
               bytes.ok() ? status.message() : "it is missing");
}

Status RegionDirectory::WriteManifest(const Manifest& manifest) const {
  return staging_.Publish(PathOf(kManifestName), manifest.Encode());
}

// Only a crash leaves a flushed file with later edits than the manifest knows of. Else it has come from a backup.
Status RegionDirectory::CheckNotOlder(const Manifest& manifest, const std::string& family,
                                      const std::string& name) const {
  if (IsBorrowed(name)) return {};
  BlockCache no_cache(0);
  const auto file = StoreFile::Open(staging_.fs(), no_cache, region_, family, {.name = name}, Caching::kNever);
  if (!file.ok() || LoadedSequenceIdOf({.name = name}) != 0 || (*file)->sequence_id() <= manifest.sequence_id)
    return {};
  return Error(Code::kCorruption,
               "{} is older than the file {}/{}. Delete it, and `kasatka check --repair` rebuilds it",
               PathOf(kManifestName), Printable(family), name);
}

StatusOr<Manifest> RegionDirectory::Tidy(const TableOptions& table, LastOwner last_owner) const {
  FileSystem& fs = staging_.fs();
  // It may have died before its manifest was durable, and its log will go on the strength of that.
  if (last_owner == LastOwner::kMayHaveDied) RETURN_IF_ERROR(fs.Sync(RegionPath(region_)));
  ASSIGN_OR_RETURN(Manifest manifest, ReadManifest());
  if (std::erase_if(manifest.stores, [&](const auto& store) { return !table.FamilyIndex(store.first); }) > 0) {
    RETURN_IF_ERROR(WriteManifest(manifest));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> families, fs.List(RegionPath(region_)));
  for (const std::string& family : families) {
    if (family.starts_with('.')) continue;
    const auto store = manifest.stores.find(family);
    ASSIGN_OR_RETURN(const std::vector<std::string> names, fs.List(PathOf(family)));
    for (const std::string& name : names) {
      if (store != manifest.stores.end() && std::ranges::count(store->second.files, name, &Manifest::File::name) > 0) {
        continue;
      }
      if (last_owner == LastOwner::kClosedIt) RETURN_IF_ERROR(CheckNotOlder(manifest, family, name));
      // A manifest that is not yet durable may give way to one that still needs the file.
      RETURN_IF_ERROR(fs.Sync(RegionPath(region_)));
      RETURN_IF_ERROR(RetireFile(family, name));
    }
    if (store == manifest.stores.end()) RETURN_IF_ERROR(staging_.Discard(PathOf(family)));
  }
  return manifest;
}

Status RegionDirectory::AddFile(const std::string& staged, const std::string& family, const std::string& name) const {
  FileSystem& fs = staging_.fs();
  RETURN_IF_ERROR(fs.MakeDirectory(PathOf(family)));
  RETURN_IF_ERROR(fs.Sync(RegionPath(region_)));
  return CommitRename(fs, staged, PathOf(JoinPath(family, name)));
}

Status RegionDirectory::RetireFile(const std::string& family, const std::string& name) const {
  const std::string path = PathOf(JoinPath(family, name));
  return IsBorrowed(name) ? staging_.Discard(path) : Archive(staging_, path, DataLevel::kFile);
}

}  // namespace kasatka
