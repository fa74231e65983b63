#include "region/edit_builder.h"

#include <algorithm>
#include <map>
#include <vector>

#include "model/cell_security.h"
#include "region/scanner.h"

namespace kasatka {
namespace {

constexpr size_t kMaxAppendedBytes = 256 * kMiB;  // A small request can name a large cell many times.

bool DeletesLatestVersion(const Cell& cell) {
  return cell.type == CellType::kDelete && cell.timestamp == kLatestTimestamp;
}

bool IsDelta(const Mutation& mutation) {
  return mutation.type == MutationType::kIncrement || mutation.type == MutationType::kAppend;
}

bool TypeSuits(const Cell& cell, const Mutation& mutation) {
  switch (cell.type) {
    case CellType::kPut:
      return mutation.type != MutationType::kDelete;
    case CellType::kDelete:
    case CellType::kDeleteColumn:
      return !IsDelta(mutation);
    case CellType::kDeleteFamily:
    case CellType::kDeleteFamilyVersion:
      return !IsDelta(mutation) && cell.qualifier.empty();
    default:
      return false;
  }
}

std::string Describe(const Cell& cell) {
  constexpr size_t kShown = 100;
  return fmt::format("the cell {}/{}:{}", Printable(cell.row.substr(0, kShown)), Printable(cell.family),
                     Printable(cell.qualifier.substr(0, kShown)));
}

Status CheckSize(const Cell& cell, const Settings& settings) {
  const auto size = static_cast<int64_t>(4 + KeyValueLength(cell) + cell.tags.size());
  if (settings.max_cell_bytes <= 0 || size <= settings.max_cell_bytes) return {};
  return Error(Code::kInvalidArgument, "{} with size {} exceeds limit of {} bytes (hbase.server.keyvalue.maxsize)",
               Describe(cell), size, settings.max_cell_bytes);
}

StatusOr<int64_t> AsLong(const Cell& cell) {
  if (cell.value.size() == sizeof(int64_t)) return LoadBigEndian<int64_t>(cell.value.data());
  return Error(Code::kInvalidArgument, "Field is not a long, it's {} bytes wide: {}", cell.value.size(),
               Describe(cell));
}

StatusOr<std::string> Combine(MutationType type, const Cell* current, const Cell& delta) {
  if (type == MutationType::kAppend) return std::string(current == nullptr ? "" : current->value).append(delta.value);
  ASSIGN_OR_RETURN(const int64_t amount, AsLong(delta));
  ASSIGN_OR_RETURN(const int64_t base, current == nullptr ? StatusOr<int64_t>(0) : AsLong(*current));
  return ToBigEndian(static_cast<uint64_t>(base) + static_cast<uint64_t>(amount));  // Wraps, as in Java.
}

std::vector<Cell> SortedDeltas(const Mutation& mutation) {
  std::vector<Cell> deltas;
  for (const Cell& cell : mutation.cells) deltas.push_back(cell);
  if (deltas.size() > 1) std::ranges::stable_sort(deltas, {}, ColumnOf);
  return deltas;
}

// Needs at least one.
Query QueryOfColumns(const std::vector<Cell>& sorted) {
  Query query;
  query.SelectRow(sorted.front().row);
  for (const Cell& cell : sorted) {
    if (query.columns.empty() || query.columns.back().family != cell.family) {
      query.columns.push_back({.family = std::string(cell.family)});
    }
    query.columns.back().qualifiers.emplace_back(cell.qualifier);
  }
  return query;
}

}  // namespace

StatusOr<MutationNeeds> CheckMutation(const RegionContents& contents, const Mutation& mutation) {
  const TableOptions& table = contents.table();
  RETURN_IF_ERROR(contents.CheckRow(mutation.row));
  if (table.read_only) return Error(Code::kInvalidArgument, "region is read only: the table has READONLY set");
  if (mutation.timestamp < 0) return Error(Code::kInvalidArgument, "a timestamp cannot be negative");

  MutationNeeds needs{.stamp = IsDelta(mutation) || mutation.cells.empty(), .read = IsDelta(mutation)};
  for (const Cell& cell : mutation.cells) {
    if (!table.FamilyIndex(cell.family)) return table.NoSuchFamily(cell.family);
    if (!cell.tags.empty()) RETURN_IF_ERROR(RefuseSecurityTags(cell.tags));
    if (!SameBytes(cell.row, mutation.row)) {
      return Error(Code::kInvalidArgument, "{} is not in the row '{}'", Describe(cell), Printable(mutation.row));
    }
    if (!TypeSuits(cell, mutation)) {
      return Error(Code::kInvalidArgument, "{} has the wrong type, {}", Describe(cell), static_cast<int>(cell.type));
    }
    if (cell.timestamp < 0) return Error(Code::kInvalidArgument, "{} has a negative timestamp", Describe(cell));
    RETURN_IF_ERROR(CheckSize(cell, table.settings));
    needs.stamp |= cell.timestamp == kLatestTimestamp;
    needs.read |= mutation.type == MutationType::kDelete && DeletesLatestVersion(cell);
  }
  return needs;
}

Status EditBuilder::Add(const Mutation& mutation, int64_t stamp) {
  if (IsDelta(mutation)) return AddDeltas(mutation, stamp);
  if (mutation.type == MutationType::kDelete) return AddDelete(mutation, stamp);
  AddPut(mutation, std::max(stamp, checked_timestamp_));
  return {};
}

StatusOr<bool> EditBuilder::Check(const Condition& condition) {
  Buffer row;
  RETURN_IF_ERROR(Read(Latest(), condition.query, row));
  if (row.empty()) return condition.IsMetBy(nullptr);
  const Cell first = *Cells(row.view()).begin();
  checked_timestamp_ = std::max(checked_timestamp_, first.timestamp);
  return condition.IsMetBy(&first);
}

Status EditBuilder::Recall(const Mutation& mutation, uint64_t sequence_id) {
  if (!IsDelta(mutation) || !mutation.return_results || mutation.cells.empty()) return {};
  Snapshot snapshot = Latest();
  snapshot.read_point = std::max(sequence_id, snapshot.view->history_floor);
  return ReadOneRow(contents_, clock_, std::move(snapshot), QueryOfColumns(SortedDeltas(mutation)), blocking_,
                    Tags::kDrop, results_)
      .status();
}

void EditBuilder::AddCell(Cell cell, int64_t stamp) {
  const size_t start = edit_.size();
  AppendCell(cell, Tags::kKeep, edit_);
  if (cell.timestamp != kLatestTimestamp) return;
  StoreBigEndian(edit_.data() + start + 4 + kKeyValueHeaderLength + KeyLength(cell) - 9, stamp);
}

void EditBuilder::AddPut(const Mutation& put, int64_t stamp) {
  const std::string ttl = put.ttl_millis ? TtlTag(*put.ttl_millis) : "";
  for (Cell cell : put.cells) {
    if (put.ttl_millis) cell.tags = ttl;
    AddCell(cell, stamp);
  }
}

Status EditBuilder::AddDelete(const Mutation& deletion, int64_t stamp) {
  if (deletion.cells.empty()) {
    for (const FamilyOptions& family : contents_.table().families) {
      AddCell({{deletion.row, family.name, {}, deletion.timestamp, CellType::kDeleteFamily}}, stamp);
    }
    return {};
  }

  // To name a column's latest version twice is to delete its two latest.
  std::map<std::pair<std::string_view, std::string_view>, uint32_t> times_named;
  Snapshot before;
  for (const Cell& cell : deletion.cells) {
    if (DeletesLatestVersion(cell) && !before.view) before = Latest();
  }
  for (const Cell& cell : deletion.cells) {
    int64_t timestamp = stamp;
    if (DeletesLatestVersion(cell)) {
      Query query{.columns = {{std::string(cell.family), {std::string(cell.qualifier)}}},
                  .max_versions = ++times_named[ColumnOf(cell)]};
      query.family_offset = query.max_versions - 1;
      query.SelectRow(cell.row);
      Buffer version;
      RETURN_IF_ERROR(Read(before, std::move(query), version));
      if (!version.empty()) timestamp = Cells(version.view()).begin()->timestamp;
    }
    AddCell(cell, timestamp);
  }
  return {};
}

Status EditBuilder::AddDeltas(const Mutation& mutation, int64_t stamp) {
  const std::vector<Cell> deltas = SortedDeltas(mutation);
  if (deltas.empty()) return {};
  Query query = QueryOfColumns(deltas);
  query.time_range = mutation.time_range;
  Buffer row;
  RETURN_IF_ERROR(Read(Latest(), std::move(query), row));

  const std::string ttl = mutation.ttl_millis ? TtlTag(*mutation.ttl_millis) : "";
  auto stored = Cells(row.view()).begin();
  for (Cell cell : deltas) {
    while (stored != Cells::end() && ColumnOf(*stored) < ColumnOf(cell)) ++stored;
    const Cell* current = stored != Cells::end() && ColumnOf(*stored) == ColumnOf(cell) ? &*stored : nullptr;
    ASSIGN_OR_RETURN(const std::string value, Combine(mutation.type, current, cell));
    cell.key_value = nullptr;
    cell.value = value;
    if (current != nullptr) {
      // Only a timestamp that a client gave can be past the stamp.
      cell.timestamp = current->timestamp > stamp ? std::min(current->timestamp, kLatestTimestamp - 2) + 1 : stamp;
      if (cell.tags.empty()) cell.tags = current->tags;
    } else if (cell.timestamp == kLatestTimestamp) {
      cell.timestamp = stamp;
    }
    if (mutation.ttl_millis) cell.tags = ttl;
    RETURN_IF_ERROR(CheckSize(cell, contents_.table().settings));
    if (edit_.size() > kMaxAppendedBytes) {
      return Error(Code::kRequestTooBig, "the appends to '{}' would rewrite over {} bytes at once; split them",
                   Printable(cell.row), kMaxAppendedBytes);
    }
    AppendCell(cell, Tags::kKeep, edit_);
    if (mutation.return_results) AppendCell(cell, Tags::kDrop, results_);
  }
  return {};
}

// Sees writes that are not yet durable. That is safe, because this one follows them in the log.
Snapshot EditBuilder::Latest() {
  constexpr uint64_t kEverything = (uint64_t{1} << 48) - 1;
  if (!view_with_edit_) {
    if (edit_.size() == shown_) return {contents_.View(), kEverything};
    RegionView view = *contents_.View();
    for (StoreView& store : view.stores) store.memstores.push_back(std::make_shared<MemStore>());
    view_with_edit_ = Shared<const RegionView>::Make(std::move(view));
  }
  for (const Cell& cell : Cells(edit_.view().substr(std::exchange(shown_, edit_.size())))) {
    view_with_edit_->stores[*contents_.table().FamilyIndex(cell.family)].memstores.back()->Add(cell, kEverything);
  }
  return {view_with_edit_, kEverything};
}

Status EditBuilder::Read(const Snapshot& snapshot, Query query, Buffer& cells) const {
  return ReadOneRow(contents_, clock_, snapshot, std::move(query), blocking_, Tags::kKeep, cells).status();
}

}  // namespace kasatka
