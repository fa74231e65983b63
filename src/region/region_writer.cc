#include "region/region_writer.h"

#include <algorithm>

#include "base/cork.h"
#include "region/edit_builder.h"

namespace kasatka {
namespace {

constexpr size_t kMaxKeptRecordBytes = kMiB;

// The strictest that any of the mutations asks for.
Durability DurabilityOf(const AtomicWrite& write, const TableOptions& table) {
  Durability strictest = Durability::kSkipWal;
  for (const Mutation& mutation : write.mutations) {
    const Durability asked = mutation.durability == Durability::kUseDefault ? table.durability : mutation.durability;
    strictest = std::max(strictest, asked == Durability::kUseDefault ? Durability::kSyncWal : asked);
  }
  return strictest == Durability::kSyncWal && table.settings.wal_hsync ? Durability::kFsyncWal : strictest;
}

absl::InlinedVector<std::string_view, 2> RowsOf(const AtomicWrite& write) {
  absl::InlinedVector<std::string_view, 2> rows;
  for (const Mutation& mutation : write.mutations) rows.push_back(mutation.row);
  for (const Condition& condition : write.conditions) rows.emplace_back(condition.query.start_row);
  return rows;
}

// `first_attempt` is the sequence id at which the write has already been applied, or zero.
Status Build(const AtomicWrite& write, std::span<const int64_t> stamps, uint64_t first_attempt, EditBuilder& builder,
             bool& conditions_met) {
  if (first_attempt != 0) {
    for (const Mutation& mutation : write.mutations) RETURN_IF_ERROR(builder.Recall(mutation, first_attempt));
    return {};
  }
  for (const Condition& condition : write.conditions) {
    ASSIGN_OR_RETURN(conditions_met, builder.Check(condition));
    if (!conditions_met) return {};
  }
  for (size_t i = 0; i < stamps.size(); ++i) RETURN_IF_ERROR(builder.Add(write.mutations[i], stamps[i]));
  return {};
}

}  // namespace

RegionWriter::RegionWriter(RegionEnvironment& environment, RegionContents& contents, Progress progress)
    : environment_(environment),
      contents_(contents),
      stamper_(contents.table(), environment.clock),
      sequence_id_(progress.sequence_id) {
  stamper_.StartAbove(progress.stamp);
  for (const Shared<const RegionView> view = contents.View(); const StoreView& store : view->stores) {
    active_.push_back(store.memstores.back());
  }
}

Status RegionWriter::Write(const AtomicWrite& write, Blocking blocking, WriteResult& result) {
  bool reads = !write.conditions.empty();
  absl::InlinedVector<int64_t, 4> stamps;
  for (const Mutation& mutation : write.mutations) {
    ASSIGN_OR_RETURN(const MutationNeeds needs, CheckMutation(contents_, mutation));
    reads |= needs.read;
    stamps.push_back(needs.stamp ? kLatestTimestamp : 0);
  }
  RETURN_IF_ERROR(environment_.log.Health());
  thread_local Buffer record;
  record.ClearAndLimit(kMaxKeptRecordBytes);
  record.Extend(Edit::kHeaderLength);

  const Cork cork;  // So that the log is not written under the mutex.
  const MutexLock lock(mu_);
  RETURN_IF_ERROR(AwaitTurn(write, blocking));
  for (size_t i = 0; i < stamps.size(); ++i) {
    if (stamps[i] == kLatestTimestamp) stamps[i] = stamper_.Stamp(write.mutations[i]);
  }

  const uint64_t first_attempt = write.nonce == 0 ? 0 : environment_.nonces.Find(write.nonce).value_or(0);
  result = {};
  EditBuilder builder(contents_, environment_.clock, blocking, record, result.cells);
  Status status;
  if (reads && blocking == Blocking::kAllowed) {
    for (const std::string_view row : RowsOf(write)) claimed_rows_.insert(row);
    {
      const MutexUnlock unlock(mu_);
      status = Build(write, stamps, first_attempt, builder, result.conditions_met);
    }
    for (const std::string_view row : RowsOf(write)) claimed_rows_.erase(row);
    rows_released_.NotifyAll();
    if (refusing_) status = contents_.NotServing();
  } else {
    status = Build(write, stamps, first_attempt, builder, result.conditions_met);
  }
  if (status.ok() && record.size() > Edit::kHeaderLength) Commit(write, record);
  return status;
}

Status RegionWriter::AwaitTurn(const AtomicWrite& write, Blocking blocking) {
  while (!refusing_) {
    bool claimed = false;
    bool too_early = false;
    for (const std::string_view row : RowsOf(write)) claimed |= claimed_rows_.contains(row);
    for (const Mutation& mutation : write.mutations) too_early |= stamper_.MustWait(mutation);
    if (!claimed && !too_early) return {};
    if (blocking == Blocking::kForbidden) return WouldBlock();
    if (claimed) {
      rows_released_.Wait(mu_);
    } else {
      const MutexUnlock unlock(mu_);
      environment_.clock.Sleep(Milliseconds(1));
    }
  }
  return contents_.NotServing();
}

void RegionWriter::Commit(const AtomicWrite& write, Buffer& record) {
  const Durability durability = DurabilityOf(write, contents_.table());
  const Edit edit{.region = contents_.info().encoded_name(),
                  .sequence_id = ++sequence_id_,
                  .highest_stamp = stamper_.highest(),
                  .nonce = write.nonce,
                  .cells = record.view().substr(Edit::kHeaderLength)};
  edit.EncodeHeader(record.data());

  const bool logged = durability != Durability::kSkipWal;
  for (const Cell& cell : Cells(edit.cells)) {
    const size_t family = *contents_.table().FamilyIndex(cell.family);
    std::atomic<uint64_t>& first_segment = active_[family]->first_log_segment;
    if (logged && first_segment.load(std::memory_order_relaxed) == UINT64_MAX) {
      first_segment = environment_.log.CurrentSegment();
    }
    Insert(family, cell, edit.sequence_id);
  }
  contents_.write_count.fetch_add(1, std::memory_order_relaxed);
  if (edit.nonce != 0) environment_.nonces.Add(edit.nonce, edit.sequence_id);
  AppendToLog(logged ? record.view() : "", durability == Durability::kFsyncWal ? LogSync::kToDisk : LogSync::kToSystem);
}

void RegionWriter::AppendToLog(std::string_view record, LogSync sync) {
  environment_.log.Append(record, sync, [contents = &contents_, sequence_id = sequence_id_](const Status& status) {
    if (status.ok()) contents->AdvanceReadPoint(sequence_id);
  });
}

StatusOr<RegionWriter::Progress> RegionWriter::SkipSequenceId() {
  const Cork cork;
  const MutexLock lock(mu_);
  if (refusing_) return contents_.NotServing();
  ++sequence_id_;
  stamper_.StartAbove(environment_.clock.WallMillis() - 1);
  AppendToLog({}, LogSync::kToSystem);
  return Progress{.sequence_id = sequence_id_, .stamp = stamper_.highest()};
}

void RegionWriter::Insert(size_t family, const Cell& cell, uint64_t sequence_id) {
  MemStore& memstore = *active_[family];
  const size_t before = memstore.bytes();
  memstore.Add(cell, sequence_id);
  if (memstore.bytes() != before) AddMemStoreBytes(static_cast<int64_t>(memstore.bytes() - before));
}

void RegionWriter::AddMemStoreBytes(int64_t bytes) {
  memstore_bytes_ += bytes;
  environment_.memstore_bytes += bytes;
}

Snapshot RegionWriter::LatestSnapshot() const {
  const MutexLock lock(mu_);
  return {contents_.View(), sequence_id_};
}

void RegionWriter::BeginReplay() {
  const MutexLock lock(mu_);
  replayed_sequence_id_ = 0;
}

Status RegionWriter::Replay(const Edit& edit) {
  const MutexLock lock(mu_);
  if (edit.sequence_id <= replayed_sequence_id_) return {};  // The log repeats records after a failed write.
  replayed_sequence_id_ = edit.sequence_id;

  const Shared<const RegionView> view = contents_.View();
  for (std::string_view rest = edit.cells; !rest.empty();) {
    ASSIGN_OR_RETURN(const Cells cells, TakeCells(rest, 1));
    const Cell cell = *cells.begin();
    const std::optional<size_t> family = contents_.table().FamilyIndex(cell.family);
    if (family && edit.sequence_id > view->stores[*family].flushed_sequence_id) Insert(*family, cell, edit.sequence_id);
  }
  if (edit.nonce != 0) environment_.nonces.Add(edit.nonce, edit.sequence_id);
  stamper_.StartAbove(edit.highest_stamp);
  sequence_id_ = std::max(sequence_id_, edit.sequence_id);
  contents_.AdvanceReadPoint(sequence_id_);
  return {};
}

RegionWriter::Progress RegionWriter::Freeze(std::span<const size_t> families) {
  const MutexLock lock(mu_);
  for (const size_t family : families) active_[family] = std::make_shared<MemStore>();
  contents_.ChangeView([families, active = active_](RegionView& view) {
    for (const size_t family : families) view.stores[family].memstores.push_back(active[family]);
  });
  return {.sequence_id = sequence_id_, .stamp = stamper_.highest()};
}

void RegionWriter::Refuse(bool refuse) {
  const MutexLock lock(mu_);
  refusing_ = refuse;
}

uint64_t RegionWriter::FirstLogSegment() const {
  const MutexLock lock(mu_);
  uint64_t first = UINT64_MAX;
  for (const Shared<const RegionView> view = contents_.View(); const StoreView& store : view->stores) {
    for (const auto& memstore : store.memstores) first = std::min(first, memstore->first_log_segment.load());
  }
  return first;
}

}  // namespace kasatka
