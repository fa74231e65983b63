#include "region/scanner.h"

#include <algorithm>

#include "model/plain_rows.h"
#include "model/workload.h"

namespace kasatka {
namespace {

// Work is counted in bytes copied, and looking at a cell is worth this many.
constexpr size_t kWorkOfCell = 128;
constexpr size_t kWorkPerTick = 256 * kKiB;
constexpr size_t kMaxTicksOnEventLoop = 4;

// What a filter costs is unknown, as with a regular expression, so its work is timed instead.
constexpr size_t kFilteredCellsPerLook = 16;
constexpr Milliseconds kFilteringPerTick{1};

// Sorts the families and their qualifiers. If a family is named twice, the last stands, as in HBase.
void Normalize(std::vector<FamilyColumns>& columns) {
  if (columns.size() > 1) {
    std::ranges::reverse(columns);
    std::ranges::stable_sort(columns, {}, &FamilyColumns::family);
    columns.erase(std::ranges::unique(columns, {}, &FamilyColumns::family).begin(), columns.end());
  }
  for (auto& [family, qualifiers] : columns) {
    std::ranges::sort(qualifiers);
    qualifiers.erase(std::ranges::unique(qualifiers).begin(), qualifiers.end());
  }
}

void SortOpenResultByFamily(ScanBatch& batch) {
  std::string_view last;
  bool sorted = true;
  for (const Cell& cell : Cells(batch.open_cells())) sorted &= std::exchange(last, cell.family) <= cell.family;
  if (sorted) return;

  const std::string row(batch.open_cells());
  std::vector<Cell> cells;
  for (const Cell& cell : Cells(row)) cells.push_back(cell);
  std::ranges::stable_sort(cells, {}, &Cell::family);
  batch.DropOpenResult();
  for (const Cell& cell : cells) batch.Add(cell, Tags::kKeep);
}

}  // namespace

bool IsSurvey(const Query& query) { return query.attributes.contains(kSurveyAttribute); }

RegionScanner::RegionScanner(RegionContents& contents, const Clock& clock, Snapshot snapshot, Query query)
    : contents_(contents), clock_(clock), snapshot_(std::move(snapshot)), query_(std::move(query)) {}

RegionScanner::~RegionScanner() = default;

void RegionScanner::PinHistory() {
  if (!pin_) pin_.emplace(contents_, snapshot_.read_point);
}

Status RegionScanner::Fill(const ScanLimits& limits, Blocking blocking, ScanBatch& batch) {
  context_.blocking = blocking;
  ticks_ = 0;
  out_of_time_ = false;
  if (state_ == State::kNew) RETURN_IF_ERROR(Prepare());
  if (pin_) RETURN_IF_ERROR(CatchUp());
  if (state_ == State::kUnopened) {
    RETURN_IF_ERROR(Open());
  } else if (!std::exchange(context_.status, {}).ok()) {
    for (FamilyScanner& family : families_) family.cursor().Resume();
  }
  if (owes_end_of_row_ && batch.results.empty()) batch.complete_rows = 1;
  Status status = Run(limits, batch);
  if (IsSurvey(query_)) return status;
  for (const FamilyScanner& family : families_) contents_.NoteReadAge(family.index(), family.oldest_age_millis());
  return status;
}

Status RegionScanner::Prepare() {
  if (query_.max_versions == 0) return Error(Code::kInvalidArgument, "a read must ask for at least one version");
  if (query_.filter) {
    ASSIGN_OR_RETURN(filter_, MakeFilter(*query_.filter, query_.reversed, filter_failure_));
    needs_whole_rows_ = filter_->NeedsWholeRow();
    if (needs_whole_rows_ && query_.batch > 0) {
      return Error(Code::kInvalidArgument, "Cannot set batch on a scan whose filter needs to see whole rows");
    }
  }
  if (query_.read_point != 0) {
    snapshot_.read_point = std::min(std::max(query_.read_point, snapshot_.view->history_floor), snapshot_.read_point);
  }
  single_row_ = query_.IsSingleRow();
  query_.reversed &= !single_row_;

  Normalize(query_.columns);
  context_.fill_cache = query_.cache_blocks;
  RETURN_IF_ERROR(AddFamilies(true));
  essential_count_ = families_.size();
  if (needs_whole_rows_) RETURN_IF_ERROR(AddFamilies(false));
  takes_plain_rows_ = !single_row_ && !query_.reversed && query_.batch == 0 && contents_.row_order().is_by_bytes() &&
                      std::ranges::all_of(families_, &FamilyScanner::has_no_choices);
  state_ = State::kUnopened;
  return {};
}

Status RegionScanner::AddFamilies(bool essential) {
  const TableOptions& table = contents_.table();
  const bool on_demand = needs_whole_rows_ && query_.families_on_demand.value_or(table.settings.families_on_demand);
  const int64_t now = clock_.WallMillis();
  const size_t count = query_.columns.empty() ? table.families.size() : query_.columns.size();
  families_.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    std::optional<size_t> index = i;
    std::span<const std::string> qualifiers;
    if (!query_.columns.empty()) {
      index = table.FamilyIndex(query_.columns[i].family);
      if (!index) return table.NoSuchFamily(query_.columns[i].family);
      qualifiers = query_.columns[i].qualifiers;
    }
    if (query_.raw && !qualifiers.empty()) {
      return Error(Code::kInvalidArgument, "Cannot specify any column for a raw scan");
    }
    const FamilyOptions& family = table.families[*index];
    if (essential != (!on_demand || filter_->NeedsFamily(family.name))) continue;
    families_.emplace_back(*index, family, query_, qualifiers, filter_.get(), snapshot_.read_point, now);
  }
  return {};
}

Status RegionScanner::Open() {
  CellRange range{.first_row = query_.start_row, .last_row = query_.stop_row};
  if (query_.reversed) std::swap(range.first_row, range.last_row);
  context_.status = {};
  for (FamilyScanner& family : families_) {
    RETURN_IF_ERROR(family.Open(*snapshot_.view, range, contents_.row_order(), context_));
  }
  state_ = State::kBetweenRows;
  return {};
}

// Whether it has just what this scan sees.
bool RegionScanner::CanMoveTo(const RegionView& view) const {
  return &view != snapshot_.view.get() && view.history_floor <= read_point() &&
         view.bulk_loads == snapshot_.view->bulk_loads;
}

Status RegionScanner::CatchUp() {
  RETURN_IF_ERROR(contents_.CheckServing());
  if (CanMoveTo(*contents_.View())) Rest();
  return {};
}

void RegionScanner::Rest() {
  if (state_ != State::kBetweenRows && state_ != State::kUnopened) return;
  if (passed_start_) {
    query_.start_row = row_.view();
    query_.include_start_row = passed_start_ = false;
  }
  for (FamilyScanner& family : families_) family.Close();
  state_ = State::kUnopened;
  if (Shared<const RegionView> view = contents_.View(); CanMoveTo(*view)) snapshot_.view = std::move(view);
}

Status RegionScanner::Run(const ScanLimits& limits, ScanBatch& batch) {
  using End = ScanBatch::End;
  const auto end = [&](End reason) {
    batch.end = reason;
    return filter_failure_;
  };
  while (true) {
    if (batch.complete_rows >= limits.max_rows) return end(End::kEnoughRows);
    if (state_ == State::kFinished) return end(End::kRegionExhausted);
    RETURN_IF_ERROR(context_.status);

    const std::string_view row = state_ == State::kBetweenRows ? UpcomingRow() : row_.view();
    if (row.empty()) {
      state_ = State::kFinished;
      continue;
    }
    // Cells that were gathered before a stall must first be closed as a result.
    if (state_ == State::kBetweenRows || (limits.partial_rows && !needs_whole_rows_ && batch.open_cell_count() == 0)) {
      if (out_of_time_) return end(End::kOutOfTime);
      if (batch.weight >= limits.max_weight) return end(End::kFull);
    }
    if (batch.results.size() >= limits.max_results) return end(End::kFull);

    if (state_ == State::kBetweenRows) {
      if (work_ >= kWorkPerTick) RETURN_IF_ERROR(Tick(limits));
      if (takes_plain_rows_ && passed_start_ && TryPlainRows(row, limits, batch)) continue;
      EnterRow(row, batch);
      if (state_ != State::kInRow) continue;
    }
    ASSIGN_OR_RETURN(const bool row_is_over, ReadRow(limits, batch));
    if (row_is_over) {
      EndRow(batch);
    } else if (batch.open_cell_count() > 0) {
      batch.CloseResult(true);
      row_sent_in_part_ = true;
      owes_end_of_row_ = false;
    }
  }
}

void RegionScanner::TimeFilter() {
  const Instant now = clock_.Now();
  if (!filtering_since_) filtering_since_ = now;
  if (now - *filtering_since_ >= kFilteringPerTick) work_ = kWorkPerTick;
}

Status RegionScanner::Tick(const ScanLimits& limits) {
  filtering_since_.reset();
  work_ = 0;
  RETURN_IF_ERROR(filter_failure_);
  if (context_.blocking == Blocking::kForbidden && ++ticks_ >= kMaxTicksOnEventLoop) return WouldBlock();
  out_of_time_ = limits.deadline && clock_.Now() >= *limits.deadline;
  return contents_.CheckServing();
}

// Nothing once the scan is past its stop row.
std::string_view RegionScanner::UpcomingRow() {
  const int direction = query_.reversed ? -1 : 1;
  const auto compare = [&](std::string_view a, std::string_view b) { return direction * contents_.row_order()(a, b); };
  std::string_view row;
  for (FamilyScanner& family : essential()) {
    const std::string_view candidate = family.cursor().UpcomingRow();
    if (!candidate.empty() && (row.empty() || compare(candidate, row) < 0)) row = candidate;
  }
  if (row.empty() || IsFilterDone()) return {};
  if (!query_.stop_row.empty() && compare(row, query_.stop_row) >= (query_.include_stop_row ? 1 : 0)) return {};
  if (!passed_start_) {
    row_excluded_ = !query_.start_row.empty() && compare(row, query_.start_row) < (query_.include_start_row ? 0 : 1);
  }
  return row;
}

// A row that is refused late has been copied for nothing, so a run of refusals makes it try less often.
bool RegionScanner::TryPlainRows(std::string_view row, const ScanLimits& limits, ScanBatch& batch) {
  constexpr uint32_t kPatience = 8;
  constexpr uint32_t kRowsPerTry = 16;
  const bool tries = rows_not_plain_ < kPatience || rows_not_plain_ % kRowsPerTry == 0;
  const bool took = tries && TakePlainRows(row, limits, batch);
  rows_not_plain_ = took ? 0 : rows_not_plain_ + 1;
  return took;
}

// From the source whose cell `row` views, up to the next row of any other. False if it took none.
bool RegionScanner::TakePlainRows(std::string_view row, const ScanLimits& limits, ScanBatch& batch) {
  FamilyScanner* leading_family = nullptr;
  CellIterator* leader = nullptr;
  std::string_view end_row = query_.stop_row;
  for (FamilyScanner& family : families_) {
    for (const auto& source : family.cursor().sources()) {
      const Cell* cell = source->Current();
      if (cell == nullptr) continue;
      if (leader == nullptr && cell->row.data() == row.data()) {
        leading_family = &family;
        leader = source.get();
      } else if (end_row.empty() || CompareBytes(cell->row, end_row) < 0) {
        end_row = cell->row;
      }
    }
  }
  if (leader == nullptr || SameBytes(row, end_row)) return false;

  const size_t weight = batch.weight;
  const size_t max_weight = std::min<size_t>(kWorkPerTick, contents_.table().settings.max_row_bytes);
  PlainRows rows({read_point(), leading_family->live_times(), end_row, max_weight}, limits, batch);
  leader->Offer(rows);
  if (rows.count() == 0) return false;
  row_.Assign(rows.last_row());
  leading_family->NoteReturned(rows.oldest_timestamp());
  work_ += batch.weight - weight;
  batch.scanned_rows += rows.count();
  batch.complete_rows += rows.count();
  owes_end_of_row_ = false;
  return true;
}

void RegionScanner::EnterRow(std::string_view row, ScanBatch& batch) {
  work_ += kWorkOfCell;
  const bool before_start = !passed_start_ && row_excluded_;
  row_.Assign(row);
  stage_ = RowStage::kEssential;
  for (FamilyScanner& family : essential()) family.EnterRow(row_.view());
  if (before_start) return LeaveRow();

  passed_start_ = true;
  state_ = State::kInRow;
  family_ = 0;
  row_sent_in_part_ = false;
  // As in HBase, a forward scan still shows the filter the cells of such a row, and follows its hints.
  row_excluded_ = filter_ && filter_->ExcludesRowKey(row_.view());
  if (row_excluded_ && query_.reversed) family_ = essential_count_;
  if (row_excluded_ && filter_->IsDone()) {
    ++batch.filtered_rows;
    state_ = State::kFinished;
  }
}

// True at the end of the row; false if a limit comes first.
StatusOr<bool> RegionScanner::ReadRow(const ScanLimits& limits, ScanBatch& batch) {
  if (stage_ == RowStage::kEssential) {
    StatusOr<bool> row_is_over = ReadFamilies(essential_count_, limits, batch);
    if (!filter_ || !row_is_over.ok() || !*row_is_over) return row_is_over;
    if (!FilterWholeRow(batch) || deferred().empty()) return true;
    stage_ = RowStage::kSeekingDeferred;
    for (FamilyScanner& family : deferred()) family.cursor().LeaveRowFor(row_.view());
  }
  RETURN_IF_ERROR(ReadDeferredFamilies(limits, batch));
  return true;
}

Status RegionScanner::ReadDeferredFamilies(const ScanLimits& limits, ScanBatch& batch) {
  RETURN_IF_ERROR(context_.status);
  if (std::exchange(stage_, RowStage::kDeferred) == RowStage::kSeekingDeferred) {
    family_ = essential_count_;
    for (FamilyScanner& family : deferred()) family.EnterRow(row_.view());
  }
  RETURN_IF_ERROR(ReadFamilies(families_.size(), limits, batch).status());
  SortOpenResultByFamily(batch);
  return {};
}

StatusOr<bool> RegionScanner::ReadFamilies(size_t end, const ScanLimits& limits, ScanBatch& batch) {
  const bool may_split = limits.partial_rows && !needs_whole_rows_;
  const size_t max_weight = may_split ? limits.max_weight : SIZE_MAX;
  const size_t max_cell_count = query_.batch == 0 ? SIZE_MAX : batch.closed_cell_count + query_.batch;
  const size_t max_bytes = batch.closed_bytes + contents_.table().settings.max_row_bytes;

  for (; family_ < end; ++family_) {
    FamilyScanner& family = families_[family_];
    while (const Cell* cell = family.Current()) {
      if (batch.cell_count >= max_cell_count || batch.weight >= max_weight) return false;
      if (work_ >= kWorkPerTick) [[unlikely]] {
        RETURN_IF_ERROR(Tick(limits));
        if (out_of_time_ && may_split) return false;
      }
      if (filter_) {
        if (filter_->IsDone()) return true;
        if (++filtered_cells_ % kFilteredCellsPerLook == 0) TimeFilter();
      }
      work_ += kWorkOfCell;
      const Verdict verdict = family.Judge(*cell);
      if (Includes(verdict) && !row_excluded_) {
        Emit(*cell, family, limits, batch);
        if (batch.cells.size() > max_bytes) [[unlikely]] {
          return Error(Code::kRowTooBig,
                       "the row '{}' is larger than hbase.table.max.rowsize, {} bytes; scan it in parts",
                       Printable(row_.view()), contents_.table().settings.max_row_bytes);
        }
      }
      family.MovePast(*cell, verdict);
    }
    RETURN_IF_ERROR(context_.status);
  }
  return true;
}

void RegionScanner::Emit(const Cell& cell, FamilyScanner& family, const ScanLimits& limits, ScanBatch& batch) {
  work_ += cell.value.size();
  if (!filter_) return batch.Add(cell, family.cursor().leader(), limits);  // A filter may read the batch.
  Cell transformed = cell;
  filter_->Transform(transformed);
  batch.Add(transformed, limits.tags);
}

// Whether the row passes, though the filter may have dropped all its cells.
bool RegionScanner::FilterWholeRow(ScanBatch& batch) {
  if (batch.open_cell_count() == 0) return false;
  const auto drops = [this](const Cell& cell) { return filter_->DropsFromRow(cell); };
  bool drops_any = false;
  for (const Cell& cell : Cells(needs_whole_rows_ ? batch.open_cells() : "")) drops_any |= drops(cell);
  if (drops_any) {
    const std::string row(batch.open_cells());
    batch.DropOpenResult();
    for (const Cell& cell : Cells(row)) {
      if (!drops(cell)) batch.Add(cell, Tags::kKeep);
    }
  }
  const bool excluded = batch.open_cell_count() > 0 && filter_->ExcludesRow();
  if (excluded) batch.DropOpenResult();
  return !excluded;
}

void RegionScanner::EndRow(ScanBatch& batch) {
  if (filter_) filter_->EndRow();
  ++batch.scanned_rows;
  if (batch.open_cell_count() > 0) {
    batch.CloseResult(false);
    ++batch.complete_rows;
    owes_end_of_row_ = false;
  } else if (!row_sent_in_part_) {
    ++batch.filtered_rows;
  } else {
    ++batch.complete_rows;
    owes_end_of_row_ = batch.results.empty();
    if (!owes_end_of_row_) batch.results.back().partial = false;
  }
  state_ = single_row_ ? State::kFinished : State::kBetweenRows;
  if (!single_row_) LeaveRow();
}

void RegionScanner::LeaveRow() {
  for (FamilyScanner& family : stage_ == RowStage::kEssential ? essential() : families_) family.LeaveRow();
}

StatusOr<uint32_t> ReadOneRow(RegionContents& contents, const Clock& clock, Snapshot snapshot, Query query,
                              Blocking blocking, Tags tags, Buffer& cells, Loans* loans) {
  RETURN_IF_ERROR(contents.CheckRow(query.start_row));
  const size_t start = cells.size();
  ScanBatch batch{.cells = std::move(cells), .closed_bytes = start};
  const Status status = RegionScanner(contents, clock, std::move(snapshot), std::move(query))
                            .Fill({.tags = tags, .loans = loans}, blocking, batch);
  cells = std::move(batch.cells);
  if (status.ok()) return static_cast<uint32_t>(batch.cell_count);
  cells.Truncate(start);
  if (loans != nullptr) loans->Truncate(start);
  return status;
}

}  // namespace kasatka
