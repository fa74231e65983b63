#include "regionserver/hosted_region.h"

#include "region/locality.h"

namespace kasatka {

RegionLoad HostedRegion::Load() const {
  const RegionContents& contents = region->contents();
  const Shared<const RegionView> view = contents.View();
  RegionLoad load{.region = contents.info(),
                  .stores = view->stores.size(),
                  .flushed_sequence_id = UINT64_MAX,
                  .reads = contents.read_count,
                  .writes = contents.write_count,
                  .compaction = static_cast<CompactionState>((compaction_counts[0] > 0 ? 1 : 0) +
                                                             (compaction_counts[1] > 0 ? 2 : 0))};
  int64_t& oldest_major = load.last_major_compaction_millis;
  Locality locality;
  for (const StoreView& store : view->stores) {
    locality.Add(store.files);
    load.flushed_sequence_id = std::min(load.flushed_sequence_id, store.flushed_sequence_id);
    load.files += store.files.size();
    load.file_bytes += store.FileBytes();
    load.memstore_bytes += store.MemStoreBytes();
    for (const auto& file : store.files) {
      const FileOrigin& origin = file->info().origin;
      if (origin.major_compaction && (oldest_major == 0 || origin.created_millis < oldest_major)) {
        oldest_major = origin.created_millis;
      }
    }
  }
  load.locality = locality.Of(host);
  load.hosts = locality.HostsWithMost();
  return load;
}

}  // namespace kasatka
