#include "tools/transfer/hidden_cells.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "tools/transfer/text.h"

namespace kasatka::transfer {
namespace {

constexpr int64_t kForeverSeconds = INT32_MAX;

// A cell of the input, and what the table holds against it.
struct Candidate {
  const Cell* cell = nullptr;
  bool is_deleted = false;
  int64_t newer_in_table = 0;  // Versions that are not deleted, and that the input does not replace.
};

// Lays the table's cells of one row against the input's.
class RowComparison {
 public:
  explicit RowComparison(std::span<const Cell> input) {
    for (const Cell& cell : input) candidates_.push_back({&cell});
    std::ranges::stable_sort(candidates_, {}, [](const Candidate& one) { return ColumnOf(*one.cell); });
  }

  // By column, newest first.
  std::span<const Candidate> candidates() const { return candidates_; }

  // In HBase's order, in which a marker comes before all that it hides.
  void Add(const Cell& stored) {
    if (stored.family != family_) {
      family_ = stored.family;
      in_family_ = in_column_ = {};
    }
    if (stored.qualifier != qualifier_) {
      qualifier_ = stored.qualifier;
      in_column_ = {};
    }
    if (IsDelete(stored.type)) {
      AddMarker(stored);
    } else if (!in_family_.Has(stored.timestamp) && !in_column_.Has(stored.timestamp)) {
      AddVersion(stored);
    }
  }

 private:
  struct Timestamps {
    bool Has(int64_t timestamp) const { return timestamp <= up_to || single.contains(timestamp); }

    int64_t up_to = -1;
    std::set<int64_t> single;
  };

  std::span<Candidate> Concerned(const Cell& stored) {
    if (IsOfFamily(stored.type)) {
      return std::ranges::equal_range(candidates_, stored.family, {},
                                      [](const Candidate& one) { return one.cell->family; });
    }
    return std::ranges::equal_range(candidates_, ColumnOf(stored), {},
                                    [](const Candidate& one) { return ColumnOf(*one.cell); });
  }

  void AddMarker(const Cell& marker) {
    Timestamps& deleted = IsOfFamily(marker.type) ? in_family_ : in_column_;
    const bool covers_older = marker.type == CellType::kDeleteFamily || marker.type == CellType::kDeleteColumn;
    if (covers_older) {
      deleted.up_to = std::max(deleted.up_to, marker.timestamp);
    } else if (IsOfFamily(marker.type)) {
      deleted.single.insert(marker.timestamp);
    } else {
      deleted.single = {marker.timestamp};
    }
    for (Candidate& one : Concerned(marker)) {
      one.is_deleted |=
          covers_older ? one.cell->timestamp <= marker.timestamp : one.cell->timestamp == marker.timestamp;
    }
  }

  void AddVersion(const Cell& stored) {
    in_column_.single = {stored.timestamp};  // A raw scan may show a version once for each time that it was written.
    const std::span<Candidate> column = Concerned(stored);
    const auto rest = std::ranges::partition_point(
        column, [&](const Candidate& one) { return one.cell->timestamp > stored.timestamp; });
    if (rest != column.end() && rest->cell->timestamp == stored.timestamp) return;
    for (Candidate& older : std::span(rest, column.end())) ++older.newer_in_table;
  }

  std::vector<Candidate> candidates_;
  std::string family_;
  std::string qualifier_;
  Timestamps in_family_;  // Those at which the table's cells do not count as versions.
  Timestamps in_column_;
};

}  // namespace

HiddenCells::HiddenCells(const client::Table& table, const ImportOptions& options, Intake& intake)
    : allowed_(options.allow_hidden), intake_(intake), reader_(table) {
  const int64_t now_millis = SystemClock().WallMillis();
  for (const FamilySchema& family : intake.table().schema().families) {
    const auto text = [&](const char* key) { return family.attributes.contains(key) ? family.attributes.at(key) : ""; };
    const int64_t ttl_seconds =
        std::clamp<int64_t>(ParseInteger(text("TTL")).value_or(kForeverSeconds), 0, kForeverSeconds);
    families_[family.name] = {
        .max_versions = ParseInteger(text("VERSIONS")).value_or(1),
        .min_versions = ParseInteger(text("MIN_VERSIONS")).value_or(0),
        .oldest_unexpired = ttl_seconds == kForeverSeconds ? INT64_MIN : now_millis - ttl_seconds * 1000,
        .markers_hide_later_writes = !ParseBool(text("NEW_VERSION_BEHAVIOR")).value_or(false)};
  }
}

Status HiddenCells::Check(const InputRow& row) {
  if (row.cells.front().timestamp == kLatestTimestamp || is_blind_) return {};
  RowComparison comparison(row.cells);
  const Status read = reader_.ForEachCell(row.key, [&](const Cell& stored) { comparison.Add(stored); });
  is_blind_ = allowed_ && read.code() == Code::kAccessDenied;
  if (!is_blind_) RETURN_IF_ERROR(read);

  std::set<int64_t> reported;  // A line is named once, and its timestamp tells it from the row's others.
  const Cell* previous = nullptr;
  const Cell* outdone = nullptr;
  int64_t newer_in_input = 0;
  for (const Candidate& one : comparison.candidates()) {
    const Cell& cell = *one.cell;
    if (previous == nullptr || ColumnOf(*previous) != ColumnOf(cell)) newer_in_input = 0;
    previous = &cell;
    const Retention& family = families_.find(cell.family)->second;
    const int64_t newer = one.newer_in_table + newer_in_input;
    const auto hide = [&](std::string_view cause, std::string_view remedy) {
      ++count_;
      return reported.insert(cell.timestamp).second ? Report(row, cell, cause, remedy) : Status();
    };
    if (one.is_deleted && family.markers_hide_later_writes) {
      RETURN_IF_ERROR(hide("a delete marker", "flush and major_compact the table, import into a new one"));
    } else if (cell.timestamp < family.oldest_unexpired && newer >= family.min_versions) {
      RETURN_IF_ERROR(hide("the family's TTL", "give milliseconds and not seconds, raise the TTL with alter"));
    } else if (one.newer_in_table > 0 && newer >= family.max_versions) {
      RETURN_IF_ERROR(hide("a newer version in the table", "raise VERSIONS with alter, import into a new table"));
    } else {
      if (one.newer_in_table > 0 && newer_in_input == 0) outdone = &cell;
      ++newer_in_input;
    }
  }
  if (outdone != nullptr) {
    intake_.findings().Note(row.PlaceOf(*outdone), "the table has a newer value, so this becomes an older version");
  }
  return {};
}

Status HiddenCells::Report(const InputRow& row, const Cell& cell, std::string_view cause, std::string_view remedy) {
  if (allowed_) {
    intake_.findings().Note(row.PlaceOf(cell), fmt::format("{} hides a cell of it", cause));
    return {};
  }
  return intake_.findings().Refuse(
      row.PlaceOf(cell),
      fmt::format(
          "{} would hide row {}, column {}, at timestamp {}; {}, leave out the timestamps, or give --allow-hidden",
          cause, Quoted(intake_.table().PlainKey(row.key)), Quoted(fmt::format("{}:{}", cell.family, cell.qualifier)),
          cell.timestamp, remedy));
}

}  // namespace kasatka::transfer
