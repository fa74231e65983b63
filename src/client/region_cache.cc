#include "client/region_cache.h"

namespace kasatka::client {

bool Position::IsIn(const RegionInfo& region) const {
  if (!before) return region.Contains(row);
  if (row.empty()) return region.end_key().empty();
  return region.start_key() < row && (region.end_key().empty() || row <= region.end_key());
}

LocationPtr RegionCache::Find(const TableName& table, Position position) {
  MutexLock lock(mutex_);
  const auto found = tables_.find(table);
  if (found == tables_.end()) return nullptr;
  const ByStartKey& regions = found->second;
  auto after = regions.upper_bound(position.row);
  if (position.before) after = position.row.empty() ? regions.end() : regions.lower_bound(position.row);
  if (after == regions.begin()) return nullptr;
  const LocationPtr& candidate = std::prev(after)->second;
  return position.IsIn(candidate->region) ? candidate : nullptr;
}

void RegionCache::Add(const LocationPtr& location) {
  const RegionInfo& region = location->region;
  MutexLock lock(mutex_);
  ByStartKey& regions = tables_[region.table()];
  auto first = regions.lower_bound(region.start_key());
  if (first != regions.begin() && std::prev(first)->second->region.Contains(region.start_key())) --first;
  regions.erase(first, region.end_key().empty() ? regions.end() : regions.lower_bound(region.end_key()));
  regions.emplace(region.start_key(), location);
}

void RegionCache::Remove(const LocationPtr& location) {
  MutexLock lock(mutex_);
  ByStartKey& regions = tables_[location->region.table()];
  const auto found = regions.find(location->region.start_key());
  if (found != regions.end() && found->second == location) regions.erase(found);
}

void RegionCache::RemoveTable(const TableName& table) {
  MutexLock lock(mutex_);
  tables_.erase(table);
}

}  // namespace kasatka::client
