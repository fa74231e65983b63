#include "master/snapshot_files.h"

#include <algorithm>

#include "fs/files.h"
#include "model/paths.h"
#include "proto/access_convert.h"
#include "proto/seal.h"
#include "proto/snapshot.pb.h"
#include "proto/storage.pb.h"
#include "region/reference.h"

namespace kasatka {
namespace {

constexpr std::string_view kInfoName = ".snapshotinfo";
constexpr std::string_view kManifestName = "data.manifest";
constexpr std::string_view kUnfinishedName = ".tmp";
constexpr int32_t kFormatVersion = 2;

Status ReadMessage(FileSystem& fs, const std::string& path, Message& message) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(fs, path));
  return !bytes.empty() && ParseSealed(bytes, message) ? Status()
                                                       : Error(Code::kCorruptSnapshot, "{} is damaged", path);
}

void EncodeRegion(const Bequest& region, pb::SnapshotRegionManifest& out) {
  ToProto(region.region, out.mutable_region_info());
  for (const auto& [family, store] : region.manifest.stores) {
    auto& files = *out.add_family_files();
    files.set_family_name(family);
    for (const Manifest::File& file : store.files) {
      auto& entry = *files.add_store_files();
      entry.set_name(file.name);
      entry.set_file_size(file.size);
      if (file.half) *entry.mutable_reference() = ToReference(*file.half);
    }
  }
}

StatusOr<Bequest> DecodeRegion(const pb::SnapshotRegionManifest& proto, const TableSchema& schema) {
  Bequest region;
  ASSIGN_OR_RETURN(region.region, FromProto(proto.region_info()));
  for (const auto& files : proto.family_files()) {
    if (schema.FindFamily(files.family_name()) == nullptr) continue;
    for (const auto& entry : files.store_files()) {
      Manifest::File& file =
          region.manifest.stores[files.family_name()].files.emplace_back(entry.name(), entry.file_size());
      if (!entry.has_reference()) continue;
      ASSIGN_OR_RETURN(file.half, FromReference(entry.reference()));
    }
  }
  return region;
}

// One that makes no sense is passed over, so that the snapshot's data can still be had.
std::vector<UserPermission> GrantsIn(const pb::UsersAndPermissions& entries) {
  std::vector<UserPermission> grants;
  for (const pb::UsersAndPermissions::UserPermissions& entry : entries.user_permissions()) {
    for (const pb::Permission& permission : entry.permissions()) {
      pb::UserPermission whole;
      whole.set_user(entry.user());
      *whole.mutable_permission() = permission;
      if (const auto grant = FromProto(whole); grant.ok() && grant->permission.scope.table) grants.push_back(*grant);
    }
  }
  return grants;
}

}  // namespace

void ToProto(const SnapshotInfo& info, pb::SnapshotDescription* out) {
  out->set_name(info.name);
  out->set_table(info.table.name());
  out->set_type(static_cast<pb::SnapshotDescription::Type>(info.type));
  out->set_creation_time(info.created_millis);
  out->set_version(kFormatVersion);
  out->set_ttl(info.ttl_seconds);
  if (info.max_file_bytes > 0) out->set_max_file_size(info.max_file_bytes);
  if (!info.owner.empty()) out->set_owner(info.owner);
  for (const UserPermission& grant : info.grants) {
    pb::UsersAndPermissions::UserPermissions& entry = *out->mutable_users_and_permissions()->add_user_permissions();
    entry.set_user(grant.user);
    ToProto(grant.permission, entry.add_permissions());
  }
}

StatusOr<SnapshotInfo> FromProto(const pb::SnapshotDescription& description) {
  RETURN_IF_ERROR(CheckSnapshotName(description.name()));
  ASSIGN_OR_RETURN(TableName table, TableName::Parse(description.table()));
  return SnapshotInfo{.name = description.name(),
                      .table = std::move(table),
                      .type = static_cast<SnapshotInfo::Type>(description.type()),
                      .created_millis = description.creation_time(),
                      .ttl_seconds = description.ttl(),
                      .max_file_bytes = description.max_file_size(),
                      .owner = description.owner(),
                      .grants = GrantsIn(description.users_and_permissions())};
}

std::string SnapshotPath(std::string_view name) { return JoinPath(kSnapshotsPath, name); }

StatusOr<std::vector<std::string>> ListSnapshotNames(FileSystem& fs) {
  return ListVisible(fs, std::string(kSnapshotsPath));
}

StatusOr<std::vector<std::string>> ListAllSnapshotPaths(FileSystem& fs) {
  // The unfinished first, so that none is missed as it is renamed.
  ASSIGN_OR_RETURN(std::vector<std::string> paths, ListIfExists(fs, SnapshotPath(kUnfinishedName)));
  for (std::string& path : paths) path = JoinPath(SnapshotPath(kUnfinishedName), path);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListSnapshotNames(fs));
  for (const std::string& name : names) paths.push_back(SnapshotPath(name));
  return paths;
}

StatusOr<SnapshotInfo> ReadSnapshotInfo(FileSystem& fs, const std::string& name) {
  RETURN_IF_ERROR(CheckSnapshotName(name));
  pb::SnapshotDescription description;
  const Status status = ReadMessage(fs, JoinPath(SnapshotPath(name), kInfoName), description);
  if (status.code() == Code::kFileNotFound)
    return Error(Code::kSnapshotNotFound, "there is no snapshot named {}", name);
  RETURN_IF_ERROR(status);
  description.set_name(name);
  return FromProto(description);
}

StatusOr<SnapshotContents> ReadSnapshotContents(FileSystem& fs, const std::string& path) {
  pb::SnapshotDataManifest manifest;
  RETURN_IF_ERROR(ReadMessage(fs, JoinPath(path, kManifestName), manifest));
  pb::SnapshotStamp stamp;
  stamp.ParsePartialFromString(manifest.unknown_fields());
  SnapshotContents contents;
  ASSIGN_OR_RETURN(contents.schema, FromProto(manifest.table_schema()));
  for (const pb::SnapshotRegionManifest& region : manifest.region_manifests()) {
    if (region.region_info().start_key() == ".mob" && region.region_info().region_id() == 0) {
      return Error(Code::kUnsupported, "{} has MOB files, which Kasatka does not support", path);
    }
    if (region.region_info().split()) continue;  // Its daughters refer to all that it has.
    ASSIGN_OR_RETURN(contents.regions.emplace_back(), DecodeRegion(region, contents.schema));
    contents.regions.back().manifest.highest_stamp = stamp.highest_stamp();
  }
  std::ranges::sort(contents.regions, {}, [](const Bequest& one) { return one.region.start_key(); });

  // HBase's has no checksum, and one cut short between two regions still parses.
  bool whole = !contents.regions.empty() && contents.regions.back().region.end_key().empty();
  for (std::string_view end; const Bequest& one : contents.regions) {
    whole &= std::exchange(end, one.region.end_key()) == one.region.start_key();
  }
  if (!whole) return Error(Code::kCorruptSnapshot, "the regions in {} do not cover each row once", path);
  return contents;
}

Status WriteSnapshot(Staging& staging, const SnapshotInfo& info, const SnapshotContents& contents) {
  pb::SnapshotDescription description;
  ToProto(info, &description);
  pb::SnapshotDataManifest manifest;
  ToProto(contents.schema, manifest.mutable_table_schema());
  pb::SnapshotStamp stamp;
  for (const Bequest& region : contents.regions) {
    EncodeRegion(region, *manifest.add_region_manifests());
    stamp.set_highest_stamp(std::max(stamp.highest_stamp(), region.manifest.highest_stamp));
  }

  FileSystem& fs = staging.fs();
  RETURN_IF_ERROR(MakeDirectories(fs, std::string(kSnapshotsPath)));
  return staging.PublishDirectory(SnapshotPath(info.name), [&](const std::string& folder) -> Status {
    RETURN_IF_ERROR(WriteFile(fs, JoinPath(folder, kInfoName), Sealed(description.SerializeAsString())));
    return WriteFile(fs, JoinPath(folder, kManifestName),
                     Sealed(manifest.SerializeAsString() + stamp.SerializeAsString()));
  });
}

}  // namespace kasatka
