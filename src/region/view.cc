#include "region/view.h"

#include <optional>
#include <ranges>

namespace kasatka {

Status StoreView::OpenSources(const CellRange& range, ReadContext& context, Sources& sources) const {
  for (const auto& memstore : memstores | std::views::reverse) {
    if (!memstore->empty()) sources.push_back(memstore->NewIterator());
  }
  std::optional<BloomHash> hash;
  if (!files.empty() && !range.last_row.empty() && range.first_row == range.last_row) hash.emplace(range.first_row);
  for (const auto& file : files | std::views::reverse) {
    const HFileReader& reader = *file->reader;
    if (range.times.IsAfter(reader.info().max_timestamp) || range.times.IsBefore(reader.info().min_timestamp) ||
        !reader.MayOverlap(range.first_row, range.last_row)) {
      continue;
    }
    if (hash) {
      ASSIGN_OR_RETURN(const bool may_contain, reader.MayContainRow(range.first_row, *hash, context.blocking));
      if (!may_contain) continue;
    }
    sources.push_back(reader.NewIterator(context));
  }
  return {};
}

size_t StoreView::MemStoreBytes() const {
  size_t bytes = 0;
  for (const auto& memstore : memstores) bytes += memstore->bytes();
  return bytes;
}

uint64_t StoreView::FileBytes() const {
  uint64_t bytes = 0;
  for (const auto& file : files) bytes += file->reader->size();
  return bytes;
}

}  // namespace kasatka
