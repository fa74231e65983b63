#include "region/view.h"

#include <optional>
#include <ranges>

namespace kasatka {

Status StoreView::OpenSources(const CellRange& range, ReadContext& context, Sources& sources) const {
  const bool one_row = !range.last_row.empty() && range.first_row == range.last_row;
  for (const auto& memstore : memstores | std::views::reverse) {
    if (memstore->empty()) continue;
    auto source = one_row ? memstore->NewIteratorOfRow(range.first_row) : memstore->NewIterator();
    if (source) sources.push_back(std::move(source));
  }
  BloomQuestion question{.first_row = range.first_row, .last_row = range.last_row, .qualifiers = range.qualifiers};
  for (const auto& file : files | std::views::reverse) {
    const HFileReader& reader = file->reader();
    if (range.times.IsAfter(reader.info().max_timestamp) || range.times.IsBefore(reader.info().min_timestamp) ||
        !file->MayOverlap(range.first_row, range.last_row)) {
      continue;
    }
    ASSIGN_OR_RETURN(const bool may_answer, reader.MayAnswer(question, context.blocking));
    if (!may_answer) continue;
    sources.push_back(file->NewIterator(context));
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
  for (const auto& file : files) bytes += file->bytes();
  return bytes;
}

}  // namespace kasatka
