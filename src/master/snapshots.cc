#include "master/snapshots.h"

#include "base/logging.h"
#include "master/grants.h"
#include "master/procedures.h"
#include "model/paths.h"
#include "model/sanity.h"
#include "region/foreign_file.h"
#include "region/store_file.h"

namespace kasatka {
namespace {

// Only our own snapshots record a stamp, and their files were vetted as they came in.
Status VetIfHBases(FileSystem& fs, const Bequest& one) {
  if (one.manifest.highest_stamp != 0) return {};
  BlockCache index_cache(16 * kMiB);
  for (const auto& [family, store] : one.manifest.stores) {
    for (const Manifest::File& entry : store.files) {
      ASSIGN_OR_RETURN(const auto file, StoreFile::Open(fs, index_cache, one.region, family, entry, Caching::kNever));
      RETURN_IF_ERROR(VetForeignFile(file->reader(), family, Scrutiny::kOfTags));
    }
  }
  return {};
}

}  // namespace

void Snapshots::Start() {
  runtime_.chores.PostAfter(tables_.settings().snapshot_expiry_period, [this] {
    if (catalog_.State()->IsOn(Switch::kSnapshotExpiry)) DeleteExpired();
    Start();
  });
}

Status Snapshots::Take(SnapshotInfo info) {
  const NamedLocks::Lock lock(locks_, info.name);
  if (const Status found = ReadSnapshotInfo(runtime_.fs, info.name).status(); found.code() != Code::kSnapshotNotFound) {
    return found.ok() ? Error(Code::kSnapshotExists, "there is already a snapshot named {}", info.name) : found;
  }
  // From here on, one of this name can only be ours.
  RETURN_IF_ERROR(catalog_.Change([](CatalogState& state) {
    Procedures::NoteIn(state);
    return Status();
  }));
  if (info.created_millis <= 0) info.created_millis = runtime_.clock.WallMillis();
  if (info.ttl_seconds == 0) info.ttl_seconds = tables_.settings().snapshot_ttl_seconds;
  Status status = tables_.Read(info.table, [&](const TableEntry& table) { return Record(info, table); });
  if (status.ok()) LogInfo("took the snapshot {} of {}", info.name, info.table.name());
  if (status.code() == Code::kTableNotFound) {
    return Error(Code::kCannotTakeSnapshot, "there is no table {} to take a snapshot of", info.table.name());
  }
  if (status.ok() || status.code() == Code::kUnavailable) return status;
  return Error(Code::kCannotTakeSnapshot, "snapshot {}: {}", info.name, status.message());
}

Status Snapshots::FinishTaking(const SnapshotInfo& info) {
  const Status status = Take(info);
  return status.code() == Code::kSnapshotExists ? runtime_.fs.Sync(std::string(kSnapshotsPath)) : status;
}

Status Snapshots::Record(SnapshotInfo& info, const TableEntry& table) {
  if (table.state == TableEntry::State::kDisabled) {
    info.type = SnapshotInfo::Type::kOfDisabled;
  } else if (info.type != SnapshotInfo::Type::kSkipFlush) {
    info.type = SnapshotInfo::Type::kFlush;
    RETURN_IF_ERROR(table.RequireEnabled());
  }
  info.grants = catalog_.State()->grants->List([&](const AccessScope& scope) { return scope.table == info.table; });
  SnapshotContents contents{.schema = table.schema};
  const MutexLock lock(cleaner_.hold());
  std::vector<RegionInfo> to_flush;
  std::vector<Manifest*> listed;
  contents.regions.reserve(table.regions.size());
  for (const RegionEntry& region : table.regions) {
    Manifest& manifest = contents.regions.emplace_back(region.info).manifest;
    if (info.type == SnapshotInfo::Type::kFlush && !region.unassigned) {
      to_flush.push_back(region.info);
      listed.push_back(&manifest);
    } else {
      ASSIGN_OR_RETURN(manifest, RegionDirectory(catalog_.staging(), region.info).ReadManifest());
    }
  }
  RETURN_IF_ERROR(assigner_.Visit(to_flush, [&](RegionControl& server, size_t i) -> Status {
    ASSIGN_OR_RETURN(const std::string manifest, server.FlushAndList(to_flush[i]));
    ASSIGN_OR_RETURN(*listed[i], Manifest::Decode(manifest));
    return {};
  }));
  return WriteSnapshot(catalog_.staging(), info, contents);
}

Status Snapshots::Delete(const std::string& name) { return DeleteIf(name, false); }

Status Snapshots::DeleteIf(const std::string& name, bool only_if_expired) {
  RETURN_IF_ERROR(CheckSnapshotName(name));
  const NamedLocks::Lock lock(locks_, name);
  const StatusOr<SnapshotInfo> info = ReadSnapshotInfo(runtime_.fs, name);
  if (only_if_expired && !(info.ok() && info->IsExpired(runtime_.clock.WallMillis()))) return {};
  // One that is damaged can be deleted too.
  if (!info.ok() && !runtime_.fs.List(SnapshotPath(name)).ok()) return info.status();
  for (const auto state = catalog_.State(); const auto& [table, entry] : state->tables) {
    if (entry->restoring == name) return Error(Code::kConstraint, "{} is still being made from {}", table.name(), name);
  }
  RETURN_IF_ERROR(catalog_.AwaitDurable());
  const MutexLock hold(cleaner_.hold());  // A pass under way may not know of its clones.
  RETURN_IF_ERROR(catalog_.staging().Discard(SnapshotPath(name)));
  LogInfo("deleted the snapshot {}", name);
  cleaner_.Wake();
  return {};
}

void Snapshots::DeleteExpired() {
  const StatusOr<std::vector<std::string>> names = ListSnapshotNames(runtime_.fs);
  if (!names.ok()) return LogWarning("cannot list the snapshots: {}", names.status().message());
  for (const std::string& name : *names) {
    if (const Status status = DeleteIf(name, true); !status.ok()) LogWarning("{}", status.message());
  }
}

StatusOr<std::vector<SnapshotInfo>> Snapshots::List() const {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListSnapshotNames(runtime_.fs));
  std::vector<SnapshotInfo> snapshots;
  for (const std::string& name : names) {
    StatusOr<SnapshotInfo> info = ReadSnapshotInfo(runtime_.fs, name);
    if (info.ok()) {
      snapshots.push_back(*std::move(info));
    } else if (info.status().code() == Code::kUnavailable) {
      return info.status();
    } else if (info.status().code() != Code::kSnapshotNotFound) {
      LogWarning("leaving out the snapshot {}: {}", Printable(name), info.status().message());
    }
  }
  return snapshots;
}

// Opens every file, so that a table is never given up for a snapshot that cannot stand in for it.
StatusOr<SnapshotContents> Snapshots::ReadAndCheck(const std::string& name) const {
  StatusOr<SnapshotContents> contents = ReadSnapshotContents(runtime_.fs, SnapshotPath(name));
  Status status = contents.status();
  for (size_t i = 0; status.ok() && i < contents->regions.size(); ++i) {
    status = Inherit(runtime_.fs, contents->regions[i].region, {&contents->regions[i], 1}).status();
    if (status.ok()) status = VetIfHBases(runtime_.fs, contents->regions[i]);
  }
  if (status.ok()) return contents;
  if (status.code() == Code::kUnavailable) return status;
  if (status.code() == Code::kUnsupported) return status.WithContext("snapshot " + name);
  return Error(Code::kCorruptSnapshot, "snapshot {}: {}", name, status.message());
}

Status Snapshots::Restore(const std::string& name, const TableName& table, const RestoreOptions& options) {
  const NamedLocks::Lock lock(locks_, name);
  ASSIGN_OR_RETURN(const SnapshotInfo info, ReadSnapshotInfo(runtime_.fs, name));
  if (info.IsExpired(runtime_.clock.WallMillis())) {
    return Error(Code::kSnapshotExpired, "the snapshot {} has outlived its TTL of {} s", name, info.ttl_seconds);
  }
  ASSIGN_OR_RETURN(SnapshotContents contents, ReadAndCheck(name));
  contents.schema.name = table;
  if (info.max_file_bytes > 0) contents.schema.attributes["MAX_FILESIZE"] = std::to_string(info.max_file_bytes);
  RETURN_IF_ERROR(CheckNewSchema(contents.schema, tables_.settings()));

  const auto restore = [&](TableEntry& entry) {
    const uint64_t id = tables_.NewRegionId(entry);
    entry.schema = contents.schema;
    entry.restoring = name;
    for (RegionEntry& region : entry.regions) region.state = RegionEntry::State::kRetired;
    for (const auto& [region, files] : contents.regions) {
      entry.regions.push_back(
          {.info = RegionInfo(table, region.start_key(), region.end_key(), id), .parents = {region.encoded_name()}});
    }
    LogInfo("making the table {} from the snapshot {}", table.name(), name);
  };
  std::vector<UserPermission> granted = options.with_grants ? info.grants : std::vector<UserPermission>();
  for (UserPermission& grant : granted) grant.permission.scope.table = table;
  if (!tables_.Find(table).ok()) {
    TableEntry clone;
    restore(clone);
    if (!options.creator.empty()) granted.push_back(OwnersGrant(clone.schema, options.creator));
    return tables_.Add(clone, granted);
  }
  const auto replace = [&](TableEntry& entry) -> Status {
    RETURN_IF_ERROR(entry.RequireDisabled());
    restore(entry);
    return {};
  };
  return tables_.Change(table, replace, granted);
}

}  // namespace kasatka
