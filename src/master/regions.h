#pragma once

#include <span>
#include <string>
#include <vector>

#include "master/tables.h"

namespace kasatka {

// Changes regions, each named in full or by its encoded name. Each call returns when its change is done. Safe for any
// number of threads.
class Regions {
 public:
  Regions(const Catalog& catalog, Tables& tables, Assigner& assigner)
      : catalog_(catalog), tables_(tables), assigner_(assigner) {}

  StatusOr<RegionInfo> Find(std::string_view name) const;

  // At the row, or in the middle of its data if that is empty.
  Status Split(std::string_view name, const std::string& row);

  // They must be neighbours.
  Status Merge(std::span<const std::string> names);

  Status Truncate(std::string_view name);

  // An unassigned region is closed until it is assigned, its table is enabled again or the master restarts.
  Status Unassign(std::string_view name);
  Status Assign(std::string_view name);

 private:
  Status Change(std::string_view name, const std::function<Status(TableEntry&, RegionEntry&)>& change);
  Status RequireOpen(const RegionEntry& region, Code otherwise) const;
  Status CheckAllowed(Switch what, const TableEntry& table) const;
  Status Replace(TableEntry& table, std::span<const RegionInfo> parents, std::span<const std::string> bounds);

  const Catalog& catalog_;
  Tables& tables_;
  Assigner& assigner_;
};

}  // namespace kasatka
