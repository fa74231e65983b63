#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "model/scan_batch.h"
#include "region/contents.h"
#include "region/family_scanner.h"

namespace kasatka {

// Whether it has kSurveyAttribute, and so is no part of its table's workload.
bool IsSurvey(const Query& query);

// Runs a query over one snapshot of a region, a batch at a time. For one thread at a time.
class RegionScanner {
 public:
  // `contents` must outlive this.
  RegionScanner(RegionContents& contents, const Clock& clock, Snapshot snapshot, Query query);
  RegionScanner(const RegionScanner&) = delete;
  RegionScanner& operator=(const RegionScanner&) = delete;
  ~RegionScanner();

  // Adds to `batch` until a limit or the end. After kWouldBlock, which also cuts short a long stretch of work on an
  // event loop, call it again with the same batch. Any other error ends the scan.
  Status Fill(const ScanLimits& limits, Blocking blocking, ScanBatch& batch);

  // For a scanner that waits for its client. From now on it lets go of flushed MemStores and compacted files.
  void PinHistory();

  // For one that may wait long. It gives up its blocks and moves to the region's current files, unless it is within a
  // row. Its next batch seeks again.
  void Rest();

  const Query& query() const { return query_; }
  uint64_t read_point() const { return snapshot_.read_point; }
  bool IsFilterDone() const { return filter_ && filter_->IsDone(); }
  // The last row that it has looked at.
  std::string_view row() const { return row_.view(); }

 private:
  enum class State : uint8_t { kNew, kUnopened, kBetweenRows, kInRow, kFinished };

  enum class RowStage : uint8_t { kEssential, kSeekingDeferred, kDeferred };

  std::span<FamilyScanner> essential() { return std::span(families_).first(essential_count_); }
  std::span<FamilyScanner> deferred() { return std::span(families_).subspan(essential_count_); }

  Status Prepare();
  Status AddFamilies(bool essential);
  Status Open();
  bool CanMoveTo(const RegionView& view) const;
  Status CatchUp();
  Status Run(const ScanLimits& limits, ScanBatch& batch);
  void TimeFilter();
  Status Tick(const ScanLimits& limits);

  std::string_view UpcomingRow();
  bool TryPlainRows(std::string_view row, const ScanLimits& limits, ScanBatch& batch);
  bool TakePlainRows(std::string_view row, const ScanLimits& limits, ScanBatch& batch);
  void EnterRow(std::string_view row, ScanBatch& batch);
  StatusOr<bool> ReadRow(const ScanLimits& limits, ScanBatch& batch);
  StatusOr<bool> ReadFamilies(size_t end, const ScanLimits& limits, ScanBatch& batch);
  Status ReadDeferredFamilies(const ScanLimits& limits, ScanBatch& batch);
  void Emit(const Cell& cell, FamilyScanner& family, const ScanLimits& limits, ScanBatch& batch);
  bool FilterWholeRow(ScanBatch& batch);
  void EndRow(ScanBatch& batch);
  void LeaveRow();

  RegionContents& contents_;
  const Clock& clock_;
  Snapshot snapshot_;
  Query query_;
  std::optional<RegionContents::HistoryPin> pin_;

  ReadContext context_;
  Status filter_failure_;
  std::unique_ptr<Filter> filter_;
  bool needs_whole_rows_ = false;
  bool single_row_ = false;
  bool takes_plain_rows_ = false;
  uint32_t rows_not_plain_ = 0;  // Since the last that was.
  // The essential ones come first. The others are deferred: read only in rows that the filter has passed.
  std::vector<FamilyScanner> families_;
  size_t essential_count_ = 0;

  State state_ = State::kNew;
  bool passed_start_ = false;
  Buffer row_;
  RowStage stage_ = RowStage::kEssential;
  size_t family_ = 0;
  bool row_excluded_ = false;
  bool row_sent_in_part_ = false;
  bool owes_end_of_row_ = false;  // The client cannot yet tell that the last part it got was a row's last.

  size_t work_ = 0;  // Since the last Tick().
  size_t ticks_ = 0;
  size_t filtered_cells_ = 0;
  std::optional<Instant> filtering_since_;
  bool out_of_time_ = false;
};

// Appends one row's cells to `cells`, and returns how many. After an error `cells` is as it was.
StatusOr<uint32_t> ReadOneRow(RegionContents& contents, const Clock& clock, Snapshot snapshot, Query query,
                              Blocking blocking, Tags tags, Buffer& cells, Loans* loans = nullptr);

}  // namespace kasatka
