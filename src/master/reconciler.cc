#include "master/reconciler.h"

#include <algorithm>

#include "base/logging.h"

namespace kasatka {
namespace {

using TableIs = TableEntry::State;
using RegionIs = RegionEntry::State;

constexpr size_t kRegionsReopenedAtOnce = 64;

bool AwaitsOpening(const RegionEntry& region) {
  return region.state == RegionIs::kLive && !region.is_open && !region.unassigned;
}

}  // namespace

void Reconciler::Recover() {
  std::vector<TableEntry> tables;
  for (const auto state = catalog_.State(); const auto& [name, table] : state->tables) {
    if (std::ranges::any_of(table->regions, &RegionEntry::needs_replay)) tables.push_back(*table);
  }
  std::ignore = Open(tables);  // Settling each table tries again, and reports it.
}

Status Reconciler::Settle(const TableName& name) {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  if (!state->tables.contains(name)) return {};
  TableEntry table = *state->tables.at(name);
  RETURN_IF_ERROR(catalog_.AwaitDurable());
  RETURN_IF_ERROR(Close(table, table.RegionsIn(RegionIs::kRetired)));
  if (table.state == TableIs::kDeleting) {
    RETURN_IF_ERROR(folders_.ArchiveTable(name));
    return catalog_.Change([&](CatalogState& next) {
      next.tables.erase(name);
      return Status();
    });
  }
  RETURN_IF_ERROR(folders_.CreateNewRegions(table));

  // Also to disable it, since only an open region can take its edits from a dead log.
  Status opened = table.state == TableIs::kDisabled ? Status() : Open({&table, 1});
  if (table.state == TableIs::kDisabling) {
    if (std::ranges::any_of(table.regions, &RegionEntry::needs_replay) && !DeadLogs().empty()) RETURN_IF_ERROR(opened);
    opened = {};
    RETURN_IF_ERROR(Close(table, table.RegionsIn(RegionIs::kLive)));
    for (RegionEntry& region : table.regions) region.unassigned = false;
  }
  if (table.state == TableIs::kDisabling || table.state == TableIs::kEnabling) {
    table.state = table.state == TableIs::kEnabling ? TableIs::kEnabled : TableIs::kDisabled;
    RETURN_IF_ERROR(catalog_.Put(table));
  }
  RETURN_IF_ERROR(folders_.ArchiveRetiredRegions(table));
  RETURN_IF_ERROR(opened);
  return table.altered ? ApplySchema(table) : Status();
}

Status Reconciler::Close(TableEntry& table, std::span<const RegionInfo> regions) {
  if (regions.empty()) return {};
  Status status = server_.CloseRegions(regions);
  // Those that did not close are open, and to open them again does nothing.
  std::set<std::string_view> closed;
  for (const RegionInfo& region : regions) closed.insert(region.encoded_name());
  for (RegionEntry& region : table.regions) region.is_open &= !closed.contains(region.info.encoded_name());
  RETURN_IF_ERROR(catalog_.Put(table));
  return status;
}

// A few regions at a time, so that most of a large table serves throughout.
Status Reconciler::ApplySchema(TableEntry& table) {
  ASSIGN_OR_RETURN(const TableOptions options, TableOptions::Parse(table.schema, settings_));
  RETURN_IF_ERROR(folders_.WriteDescriptor(table.schema));
  const std::vector<RegionInfo> all = table.RegionsIn(RegionIs::kLive);
  for (size_t done = 0; done < all.size(); done += kRegionsReopenedAtOnce) {
    const auto some = std::span(all).subspan(done, std::min(kRegionsReopenedAtOnce, all.size() - done));
    // While they all serve, since the first to close waits for the rest. Closing reports any failure.
    for (const RegionInfo& region : some) std::ignore = server_.FlushRegion(region, {});
    Status status = Close(table, some);
    if (status.ok()) status = folders_.RetireDroppedFamilies(options, some);
    if (table.state == TableIs::kEnabled) RETURN_IF_ERROR(Open({&table, 1}));
    RETURN_IF_ERROR(status);
  }
  table.altered = false;
  return catalog_.Put(table);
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
      if (!AwaitsOpening(region)) continue;
      assignments.push_back({region.info, options});
      entries.push_back(&region);
    }
  }
  const bool replays = std::ranges::any_of(entries, &RegionEntry::needs_replay);

  if (assignments.empty()) return first_failure;
  const std::vector<Status> statuses =
      server_.OpenRegions(assignments, replays ? DeadLogs() : std::vector<std::string>());
  for (size_t i = 0; i < entries.size(); ++i) {
    RegionEntry& region = *entries[i];
    region.server = server_.name();  // Which also tells clients of any damage that keeps it shut.
    if (!succeeded(statuses[i].WithContext("cannot open " + Printable(region.info.name())))) continue;
    region.opened_millis = runtime_.clock.WallMillis();
    region.is_open = true;
    region.needs_replay = false;
  }
  for (const TableEntry& table : tables) succeeded(catalog_.Put(table));
  return first_failure;
}

std::vector<std::string> Reconciler::DeadLogs() {
  const MutexLock lock(dead_logs_mu_);
  return dead_logs_;
}

Status Reconciler::RetireDeadLogs() {
  const MutexLock lock(dead_logs_mu_);
  if (dead_logs_.empty()) return {};
  for (const auto state = catalog_.State(); const auto& [name, table] : state->tables) {
    if (std::ranges::any_of(table->regions, &RegionEntry::needs_replay)) {
      return Error(Code::kUnavailable, "{} has a region that is not open", name.name());
    }
    for (const RegionEntry& region : table->regions) {
      if (region.is_open) RETURN_IF_ERROR(server_.FlushRegion(region.info, {}));
    }
  }
  // The oldest first, so that a crash leaves no gap.
  for (; !dead_logs_.empty(); dead_logs_.erase(dead_logs_.begin())) {
    RETURN_IF_ERROR(catalog_.staging().Discard(dead_logs_.front()));
    LogInfo("removed the log {}, all of which is flushed", dead_logs_.front());
  }
  return {};
}

}  // namespace kasatka
