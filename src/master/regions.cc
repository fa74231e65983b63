#include "master/regions.h"

#include <algorithm>
#include <array>

#include "base/logging.h"

namespace kasatka {
namespace {

Status UnknownRegion(std::string_view name) {
  return Error(Code::kUnknownRegion, "there is no region {}", Printable(name));
}

template <typename Table>
auto* EntryOf(Table& table, std::string_view name) {
  const auto found = std::ranges::find_if(table.regions, [encoded = EncodedNameOf(name)](const RegionEntry& region) {
    return region.state != RegionEntry::State::kRetired && region.info.encoded_name() == encoded;
  });
  return found == table.regions.end() ? nullptr : &*found;
}

Status CheckSplitRow(const RegionInfo& region, const std::string& row) {
  if (row.size() <= Tables::kMaxSplitKeyLength && region.Contains(row) && row != region.start_key()) return {};
  return Error(Code::kInvalidArgument,
               "{} can be split only at a row after its start and before '{}', of at most {} bytes",
               Printable(region.name()), Printable(region.end_key()), Tables::kMaxSplitKeyLength);
}

}  // namespace

StatusOr<RegionInfo> Regions::Find(std::string_view name) const {
  if (EncodedNameOf(name) == RegionInfo::Meta().encoded_name()) return RegionInfo::Meta();
  for (const auto state = catalog_.State(); const auto& [table_name, table] : state->tables) {
    if (const RegionEntry* region = EntryOf(*table, name)) return region->info;
  }
  return UnknownRegion(name);
}

Status Regions::Change(std::string_view name, const std::function<Status(TableEntry&, RegionEntry&)>& change) {
  ASSIGN_OR_RETURN(const RegionInfo info, Find(name));
  return tables_.Change(info.table(), [&](TableEntry& table) {
    if (table.IsUnfinished()) return Status();  // Which is refused, before anything is closed.
    RegionEntry* region = EntryOf(table, name);
    return region == nullptr ? UnknownRegion(name) : change(table, *region);
  });
}

Status Regions::RequireOpen(const RegionEntry& region, Code otherwise) const {
  return assigner_.IsOpen(region.info) ? Status() : Error(otherwise, "{} is not open", Printable(region.info.name()));
}

Status Regions::CheckAllowed(Switch what, const TableEntry& table) const {
  const bool split = what == Switch::kSplit;
  if (!catalog_.State()->IsOn(what))
    return Error(Code::kInvalidArgument, "the {} switch is off", split ? "split" : "merge");
  ASSIGN_OR_RETURN(const TableOptions options, TableOptions::Parse(table.schema, tables_.settings()));
  if (split && options.split_rules.is_disabled()) {
    return Error(Code::kInvalidArgument, "{} has DisabledRegionSplitPolicy", options.name.name());
  }
  if (split ? options.split_enabled : options.merge_enabled) return {};
  return Error(Code::kInvalidArgument, "{} has {}_ENABLED set to false", options.name.name(),
               split ? "SPLIT" : "MERGE");
}

// The parents close before the change is recorded, so a new master finds all that they held in their files.
Status Regions::Replace(TableEntry& table, std::span<const RegionInfo> parents, std::span<const std::string> bounds) {
  RETURN_IF_ERROR(assigner_.Close(table.Assignments(parents)));
  std::vector<std::string> names;
  for (const RegionInfo& parent : parents) {
    EntryOf(table, parent.name())->state = RegionEntry::State::kRetired;
    names.push_back(parent.encoded_name());
  }
  const uint64_t id = tables_.NewRegionId(table);
  for (size_t i = 1; i < bounds.size(); ++i) {
    table.regions.push_back({.info = RegionInfo(table.schema.name, bounds[i - 1], bounds[i], id), .parents = names});
    assigner_.Bequeath(parents.front(), table.regions.back().info);
  }
  return {};
}

Status Regions::Split(std::string_view name, const std::string& row) {
  return Change(name, [&](TableEntry& table, const RegionEntry& region) -> Status {
    const RegionInfo parent = region.info;
    RETURN_IF_ERROR(CheckAllowed(Switch::kSplit, table));
    RETURN_IF_ERROR(table.RequireEnabled());
    RETURN_IF_ERROR(RequireOpen(region, Code::kWrongRegionState));
    if (!row.empty()) RETURN_IF_ERROR(CheckSplitRow(parent, row));
    std::string middle;
    RETURN_IF_ERROR(assigner_.Visit({&parent, 1}, [&](RegionControl& server, size_t) -> Status {
      ASSIGN_OR_RETURN(middle, server.PrepareSplit(parent, row));
      return {};
    }));
    RETURN_IF_ERROR(CheckSplitRow(parent, middle));
    LogInfo("splitting {} at '{}'", Printable(parent.name()), Printable(middle));
    return Replace(table, {&parent, 1}, std::array{parent.start_key(), middle, parent.end_key()});
  });
}

Status Regions::Merge(std::span<const std::string> names) {
  std::vector<RegionInfo> parents;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(parents.emplace_back(), Find(name));
  }
  if (parents.size() < 2) return Error(Code::kCannotMerge, "a merge needs at least two regions");
  std::ranges::sort(parents, {}, &RegionInfo::start_key);

  return Change(names.front(), [&](TableEntry& table, const RegionEntry&) -> Status {
    RETURN_IF_ERROR(CheckAllowed(Switch::kMerge, table));
    for (size_t i = 0; i < parents.size(); ++i) {
      const RegionEntry* region = EntryOf(table, parents[i].name());
      if (region == nullptr) {
        return Error(Code::kCannotMerge, "{} is not a region of {}", Printable(parents[i].name()),
                     table.schema.name.name());
      }
      RETURN_IF_ERROR(RequireOpen(*region, Code::kCannotMerge));
      if (i > 0 && (parents[i - 1] == parents[i] || parents[i - 1].end_key() != parents[i].start_key())) {
        return Error(Code::kCannotMerge, "{} and {} are not two neighbours", Printable(parents[i - 1].name()),
                     Printable(parents[i].name()));
      }
    }
    LogInfo("merging {} regions from {}", parents.size(), Printable(parents.front().name()));
    return Replace(table, parents, std::array{parents.front().start_key(), parents.back().end_key()});
  });
}

Status Regions::Truncate(std::string_view name) {
  if (name == RegionInfo::Meta().name())
    return Error(Code::kInvalidArgument, "Can't truncate region in catalog tables");
  return Change(name, [&](TableEntry& table, RegionEntry& region) -> Status {
    RETURN_IF_ERROR(table.RequireEnabled());
    const RegionInfo old = region.info;
    region.state = RegionEntry::State::kRetired;
    table.regions.push_back(
        {.info = RegionInfo(old.table(), old.start_key(), old.end_key(), tables_.NewRegionId(table))});
    assigner_.Bequeath(old, table.regions.back().info);
    LogInfo("truncating {}", Printable(old.name()));
    return {};
  });
}

Status Regions::Unassign(std::string_view name) {
  return Change(name, [&](TableEntry& table, RegionEntry& region) -> Status {
    RETURN_IF_ERROR(RequireOpen(region, Code::kWrongRegionState));
    RETURN_IF_ERROR(assigner_.Close(table.Assignments({&region.info, 1})));
    region.unassigned = true;
    return {};
  });
}

Status Regions::Assign(std::string_view name) {
  return Change(name, [&](const TableEntry& table, RegionEntry& region) -> Status {
    RETURN_IF_ERROR(table.RequireEnabled());
    if (assigner_.IsOpen(region.info))
      return Error(Code::kWrongRegionState, "{} is already open", Printable(region.info.name()));
    region.unassigned = false;
    return {};
  });
}

}  // namespace kasatka
