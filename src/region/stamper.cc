#include "region/stamper.h"

#include <absl/hash/hash.h>

#include <algorithm>

namespace kasatka {
namespace {

uint64_t RowHash(std::string_view row) { return absl::HashOf(row); }

template <typename Visit>
void ForEachVersionedColumn(const TableOptions& table, const Mutation& mutation, Visit visit) {
  for (const Cell& cell : mutation.cells) {
    if (table.families[*table.FamilyIndex(cell.family)].max_versions > 1) {
      visit(absl::HashOf(cell.row, cell.family, cell.qualifier));
    }
  }
}

}  // namespace

Stamper::Stamper(const TableOptions& table, const Clock& clock)
    : table_(table),
      clock_(clock),
      keeps_versions_(std::ranges::any_of(table.families, [](const auto& family) { return family.max_versions > 1; })) {
}

void Stamper::StartAbove(int64_t stamp) {
  highest_ = std::max(highest_, stamp);
  now_ = std::max(now_, highest_ + 1);
}

void Stamper::AdvanceTo(int64_t now) {
  if (now <= now_) return;
  now_ = now;
  if (highest_ < now_) return recent_.clear();
  absl::erase_if(recent_, [this](const auto& entry) { return entry.second.stamp < now_; });
}

// A clock that has stepped back might not catch up for hours. Meanwhile we go at half speed, so that writes still get
// stamps of their own.
void Stamper::Tick() {
  const int64_t wall = clock_.WallMillis();
  if (wall >= now_ - kMaxLeadMillis) return AdvanceTo(wall);
  if (const Instant at = clock_.Now(); at >= next_creep_) {
    next_creep_ = at + Milliseconds(2);
    AdvanceTo(now_ + 1);
  }
}

bool Stamper::MustWait(const Mutation& mutation) {
  if (mutation.type == MutationType::kDelete || highest_delete_ < now_ + kMaxLeadMillis) return false;
  Tick();
  const auto found = recent_.find(RowHash(mutation.row));
  return found != recent_.end() && found->second.was_delete && found->second.stamp >= now_ + kMaxLeadMillis;
}

int64_t Stamper::Stamp(const Mutation& mutation) {
  Tick();
  const uint64_t row = RowHash(mutation.row);
  const Last last = recent_[row];
  const bool is_delete = mutation.type == MutationType::kDelete;
  int64_t stamp = std::max(now_, last.stamp + (last.was_delete && !is_delete ? 1 : 0));

  if (keeps_versions_ && !is_delete) {
    bool rewrites = false;
    ForEachVersionedColumn(table_, mutation, [&](uint64_t column) { rewrites |= recent_[column].stamp == stamp; });
    if (rewrites && stamp < now_ + kMaxLeadMillis) ++stamp;
    ForEachVersionedColumn(table_, mutation, [&](uint64_t column) { recent_[column].stamp = stamp; });
  }
  recent_[row] = {.stamp = stamp, .was_delete = is_delete};
  highest_ = std::max(highest_, stamp);
  if (is_delete) highest_delete_ = std::max(highest_delete_, stamp);
  return stamp;
}

}  // namespace kasatka
