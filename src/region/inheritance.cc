#include "region/inheritance.h"

#include <algorithm>
#include <map>

#include "region/file_names.h"
#include "region/store_file.h"

namespace kasatka {
namespace {

// Nothing if the file has none of the heir's rows.
StatusOr<std::optional<Manifest::File>> Borrow(const RegionInfo& heir, const RegionInfo& holder,
                                               const StoreFile& file) {
  const bool has_end = !heir.end_key().empty();
  if (!file.MayHaveRowFrom(heir.start_key()) || (has_end && !file.MayHaveRowBefore(heir.end_key())))
    return std::nullopt;

  Manifest::File entry = file.entry();
  const bool cut_at_start = file.MayHaveRowBefore(heir.start_key());
  const bool cut_at_end = has_end && file.MayHaveRowFrom(heir.end_key());
  if (cut_at_start || cut_at_end) {
    if (entry.half || (cut_at_start && cut_at_end)) {
      return Error(Code::kCorruption, "{} has rows on both sides of the region {}", file.reader().name(),
                   Printable(heir.name()));
    }
    entry.half = {.row = cut_at_start ? heir.start_key() : heir.end_key(), .top = cut_at_start};
  }
  ASSIGN_OR_RETURN(const FileHome home, FileHome::Of(holder, entry.name));
  entry.name = home.BorrowedName(entry.half);
  return entry;
}

}  // namespace

StatusOr<Manifest> Inherit(FileSystem& fs, const RegionInfo& heir, std::span<const Bequest> bequests) {
  BlockCache no_cache(0);
  Manifest manifest;
  std::map<std::string, std::multimap<uint64_t, Manifest::File>> by_age;
  for (const auto& [region, left] : bequests) {
    manifest.sequence_id = std::max(manifest.sequence_id, left.sequence_id);
    manifest.highest_stamp = std::max(manifest.highest_stamp, left.highest_stamp);
    for (const auto& [family, store] : left.stores) {
      for (const Manifest::File& entry : store.files) {
        ASSIGN_OR_RETURN(const auto file, StoreFile::Open(fs, no_cache, region, family, entry, Caching::kNever));
        ASSIGN_OR_RETURN(const std::optional<Manifest::File> borrowed, Borrow(heir, region, *file));
        if (borrowed) by_age[family].emplace(file->sequence_id(), *borrowed);
        manifest.sequence_id = std::max(manifest.sequence_id, file->sequence_id());
      }
    }
  }
  for (auto& [family, files] : by_age) {
    Manifest::Store& store = manifest.stores[family];
    store.flushed_sequence_id = manifest.sequence_id;
    for (auto& [age, file] : files) store.files.push_back(std::move(file));
  }
  // A scan keeps its read point across a split. After a merge that would mean nothing among the other's cells.
  manifest.history_floor =
      std::min(bequests.size() == 1 ? bequests[0].manifest.history_floor : UINT64_MAX, manifest.sequence_id);
  return manifest;
}

}  // namespace kasatka
