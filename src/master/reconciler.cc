#include "master/reconciler.h"

#include <algorithm>

#include "base/logging.h"
#include "fs/files.h"
#include "model/paths.h"
#include "proto/common.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

using TableIs = TableEntry::State;
using RegionIs = RegionEntry::State;

bool MayHaveUnflushedEdits(const TableEntry& table) {
  return table.state != TableIs::kDisabled && table.state != TableIs::kDeleting;
}

bool IsLiveButClosed(const RegionEntry& region) { return region.state == RegionIs::kLive && !region.is_open; }

}  // namespace

void Reconciler::Recover() {
  std::vector<TableEntry> tables;
  for (const auto state = catalog_.State(); const auto& [name, table] : state->tables) {
    if (MayHaveUnflushedEdits(*table)) tables.push_back(*table);
  }
  std::ignore = Open(tables);  // Settling each table tries again, and reports it.
}

Status Reconciler::Settle(const TableName& name) {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  if (!state->tables.contains(name)) return {};
  TableEntry table = *state->tables.at(name);

  RETURN_IF_ERROR(RemoveRetiredRegions(table));
  if (table.state == TableIs::kDeleting) {
    RETURN_IF_ERROR(catalog_.staging().Discard(TablePath(name)));
    return catalog_.Erase(name);
  }
  RETURN_IF_ERROR(CreateNewRegions(table));
  if (table.state == TableIs::kDisabled) return {};

  // Also to disable it, since only an open region can take its edits from a dead log.
  const Status opened = Open({&table, 1});
  if (table.state == TableIs::kDisabling) {
    if (const MutexLock lock(dead_logs_mu_); !dead_logs_.empty()) RETURN_IF_ERROR(opened);
    RETURN_IF_ERROR(Close(table, RegionIs::kLive));
    table.state = TableIs::kDisabled;
    return catalog_.Put(table);
  }
  table.state = TableIs::kEnabled;
  RETURN_IF_ERROR(catalog_.Put(table));
  return opened;
}

Status Reconciler::Close(TableEntry& table, RegionEntry::State which) {
  const Status status = server_.CloseRegions(table.RegionsIn(which));
  // Those that did not close are open, and to open them again does nothing.
  for (RegionEntry& region : table.regions) region.is_open &= region.state != which;
  RETURN_IF_ERROR(catalog_.Put(table));
  return status;
}

Status Reconciler::RemoveRetiredRegions(TableEntry& table) {
  const std::vector<RegionInfo> retired = table.RegionsIn(RegionIs::kRetired);
  if (retired.empty()) return {};
  RETURN_IF_ERROR(Close(table, RegionIs::kRetired));
  for (const RegionInfo& region : retired) RETURN_IF_ERROR(catalog_.staging().Discard(RegionPath(region)));
  std::erase_if(table.regions, [](const RegionEntry& region) { return region.state == RegionIs::kRetired; });
  return catalog_.Put(table);
}

Status Reconciler::CreateNewRegions(TableEntry& table) {
  const std::vector<RegionInfo> regions = table.RegionsIn(RegionIs::kNew);
  if (regions.empty()) return {};
  RETURN_IF_ERROR(WriteDescriptor(table.schema));
  for (const RegionInfo& region : regions) {
    RETURN_IF_ERROR(RegionDirectory::Create(runtime_.fs, catalog_.staging(), region));
  }
  for (RegionEntry& region : table.regions) region.state = RegionIs::kLive;
  return catalog_.Put(table);
}

// Only HBase's own tools read it.
Status Reconciler::WriteDescriptor(const TableSchema& schema) {
  const std::string directory = JoinPath(TablePath(schema.name), ".tabledesc");
  RETURN_IF_ERROR(MakeDirectories(runtime_.fs, directory));
  pb::TableSchema proto;
  ToProto(schema, &proto);
  return catalog_.staging().Publish(JoinPath(directory, ".tableinfo.0000000001"), WithMagic(proto));
}

// A region that cannot open keeps no other from opening.
Status Reconciler::Open(std::span<TableEntry> tables) {
  Status first_failure;
  const auto succeeded = [&](const Status& status) {
    if (first_failure.ok()) first_failure = status;
    return status.ok();
  };
  std::vector<RegionAssignment> assignments;
  std::vector<RegionEntry*> entries;
  for (TableEntry& table : tables) {
    StatusOr<TableOptions> parsed = TableOptions::Parse(table.schema, settings_);
    if (!succeeded(parsed.status())) continue;
    const auto options = std::make_shared<const TableOptions>(*std::move(parsed));
    for (RegionEntry& region : table.regions) {
      if (!IsLiveButClosed(region)) continue;
      assignments.push_back({region.info, options});
      entries.push_back(&region);
    }
  }
  if (assignments.empty()) return first_failure;

  const MutexLock lock(dead_logs_mu_);
  const std::vector<Status> statuses = server_.OpenRegions(assignments, dead_logs_);
  for (size_t i = 0; i < entries.size(); ++i) {
    RegionEntry& region = *entries[i];
    if (!succeeded(statuses[i].WithContext("cannot open " + Printable(region.info.name())))) continue;
    region.server = server_.name();
    region.opened_millis = runtime_.clock.WallMillis();
    region.is_open = true;
  }
  for (const TableEntry& table : tables) succeeded(catalog_.Put(table));
  return first_failure;
}

Status Reconciler::RetireDeadLogs() {
  const MutexLock lock(dead_logs_mu_);
  if (dead_logs_.empty()) return {};
  for (const auto state = catalog_.State(); const auto& [name, table] : state->tables) {
    if (!MayHaveUnflushedEdits(*table)) continue;
    if (std::ranges::any_of(table->regions, IsLiveButClosed)) {
      return Error(Code::kUnavailable, "{} has a region that is not open", name.name());
    }
    for (const RegionInfo& region : table->RegionsIn(RegionIs::kLive)) RETURN_IF_ERROR(server_.FlushRegion(region, {}));
  }
  // The oldest first, so that a crash leaves no gap.
  for (; !dead_logs_.empty(); dead_logs_.erase(dead_logs_.begin())) {
    RETURN_IF_ERROR(catalog_.staging().Discard(dead_logs_.front()));
    LogInfo("removed the log {}, all of which is flushed", dead_logs_.front());
  }
  return {};
}

}  // namespace kasatka
