#include "tools/compare/compare.h"

#include <array>
#include <atomic>
#include <deque>

#include "base/parallel.h"
#include "base/thread_pool.h"
#include "kasatka/client.h"
#include "tools/compare/row_comparer.h"
#include "tools/transfer/export_query.h"
#include "tools/transfer/progress.h"

namespace kasatka::compare {
namespace {

using transfer::Progress;

constexpr Milliseconds kRecheckPause{200};
constexpr size_t kMaxSuspectBytes = 4 * kMiB;  // In each thread.
constexpr uint64_t kRowsPerAdvance = 1024;

struct Tally {
  void Add(const RowVerdict& row) {
    const uint64_t row_cells = std::max(row.cells_here, row.cells_there);
    if (row_cells > 0) ++rows[std::to_underlying(row.kind())];
    cells += row_cells;
    recent_columns += row.recent_columns;
  }

  void Add(const Tally& other) {
    for (size_t kind = 0; kind < rows.size(); ++kind) rows[kind] += other.rows[kind];
    cells += other.cells;
    recent_columns += other.recent_columns;
  }

  std::array<uint64_t, 4> rows{};  // By RowVerdict::Kind.
  uint64_t cells = 0;
  uint64_t recent_columns = 0;
};

// A row that differed, perhaps only because a write had yet to reach one side.
struct Suspect {
  std::string key;
  Instant deadline;
};

class Comparison {
 public:
  Comparison(const Options& options, Side here, Side there, Progress& progress)
      : options_(options), here_(std::move(here)), there_(std::move(there)), progress_(progress) {}

  StatusOr<Tally> Run(const Query& query) {
    ASSIGN_OR_RETURN(const std::vector<Query> parts, CutAtRegions(query));
    progress_.Begin("comparing", Progress::Unit::kRows, 0);
    ThreadPool threads("compare", options_.threads);
    RunInParallel(threads, parts.size(), options_.threads, [&](size_t part) {
      Tally tally;
      const Status status = has_failed_ ? Status() : ComparePart(parts[part], tally);
      const MutexLock lock(mu_);
      outcome_.Update(status);
      has_failed_ = !outcome_.ok();
      total_.Add(tally);
    });
    progress_.End();
    const MutexLock lock(mu_);
    RETURN_IF_ERROR(outcome_);
    if (total_.cells == 0) RETURN_IF_ERROR(CheckBothAreEmpty(query, total_));
    return total_;
  }

 private:
  static StatusOr<std::vector<client::RegionLocation>> RegionsOf(const Side& side) {
    auto regions = side.table.Regions();
    RETURN_IF_ERROR(regions.status().WithContext(side.name));
    return regions;
  }

  // Else a slip in the options would pass for a proof.
  Status CheckBothAreEmpty(const Query& query, const Tally& tally) const {
    if (tally.recent_columns > 0) {
      return Error(Code::kInvalidArgument,
                   "nothing was compared: every column has been written since --until {}. That is in milliseconds, "
                   "and it is now {}",
                   query.time_range.max, SystemClock().WallMillis());
    }
    for (const Side* side : {&here_, &there_}) {
      const StatusOr<client::Row> first = side->table.Scan({.batch = 1, .cache_blocks = false}, {.limit = 1}).Next();
      RETURN_IF_ERROR(first.status().WithContext(side->name));
      if (first->cells().begin() == Cells::end()) continue;
      return Error(Code::kInvalidArgument,
                   "nothing was compared: {} has rows, but --columns, --start, --stop and --since select no cell",
                   side->name);
    }
    return {};
  }

  // Those of the side that has more.
  StatusOr<std::vector<Query>> CutAtRegions(Query rest) const {
    ASSIGN_OR_RETURN(const auto ours, RegionsOf(here_));
    ASSIGN_OR_RETURN(const auto theirs, RegionsOf(there_));
    if (ours.front().region == theirs.front().region && ours.front().server == theirs.front().server) {
      return Error(Code::kInvalidArgument, "both are the same table of the same cluster, at {}",
                   ours.front().server.Address());
    }
    std::vector<Query> parts;
    for (const client::RegionLocation& location : ours.size() >= theirs.size() ? ours : theirs) {
      const std::string& edge = location.region.start_key();
      if (edge <= rest.start_row || (!rest.stop_row.empty() && edge >= rest.stop_row)) continue;
      parts.emplace_back(rest).stop_row = edge;
      rest.start_row = edge;
    }
    parts.push_back(std::move(rest));
    return parts;
  }

  Status ComparePart(const Query& part, Tally& tally) {
    RowComparer rows(here_, there_, part);
    std::deque<Suspect> suspects;
    size_t suspect_bytes = 0;
    RowVerdict row;
    for (uint64_t count = 1; !has_failed_; ++count) {
      RETURN_IF_ERROR(rows.Next(row));
      const bool is_end = row.key.empty();
      if (row.differences > 0 && options_.recheck_seconds > 0) {
        suspect_bytes += sizeof(Suspect) + row.key.size();
        suspects.push_back({row.key, SystemClock().Now() + std::chrono::seconds(options_.recheck_seconds)});
      } else {
        Note(row, tally);
      }
      for (; !suspects.empty() && (is_end || suspect_bytes > kMaxSuspectBytes); suspects.pop_front()) {
        RETURN_IF_ERROR(Recheck(part, suspects.front(), tally));
        suspect_bytes -= sizeof(Suspect) + suspects.front().key.size();
      }
      if (is_end) break;
      if (count % kRowsPerAdvance == 0) RETURN_IF_ERROR(progress_.Advance(kRowsPerAdvance));
    }
    return {};
  }

  Status Recheck(Query query, const Suspect& suspect, Tally& tally) {
    query.SelectRow(suspect.key);
    for (RowVerdict row; !has_failed_; SystemClock().Sleep(kRecheckPause)) {
      const bool is_last_try = SystemClock().Now() >= suspect.deadline;
      RETURN_IF_ERROR(RowComparer(here_, there_, query).Next(row));
      RETURN_IF_ERROR(progress_.Advance(0));
      if (row.differences > 0 && !is_last_try) continue;
      Note(row, tally);
      break;
    }
    return {};
  }

  void Note(const RowVerdict& row, Tally& tally) {
    tally.Add(row);
    if (row.differences == 0 || rows_shown_++ >= options_.rows_to_show) return;
    progress_.End();  // Whose line would be mixed with these.
    fmt::print("{}: {}\n", Printable(row.key), row.Describe());
  }

  const Options& options_;
  const Side here_;
  const Side there_;
  Progress& progress_;
  std::atomic<uint64_t> rows_shown_ = 0;
  std::atomic<bool> has_failed_ = false;

  Mutex mu_;
  Status outcome_ GUARDED_BY(mu_);
  Tally total_ GUARDED_BY(mu_);
};

// Keys are compared as stored, since HBase knows nothing of salt.
StatusOr<Side> Connect(std::string_view name, client::ClientOptions options, std::string_view table) {
  ASSIGN_OR_RETURN(TableName table_name, TableName::Parse(table));
  const StatusOr<client::Client> client = client::Client::Connect(std::move(options));
  RETURN_IF_ERROR(client.status().WithContext(name));
  return Side{name, client->GetTable(std::move(table_name), client::Keys::kAsStored)};
}

}  // namespace

StatusOr<bool> CompareTables(const Options& options, client::ClientOptions here, client::ClientOptions there) {
  ASSIGN_OR_RETURN(const Query query, transfer::QueryOf(options.scope));
  const std::string& table = options.scope.table;
  Progress progress("check", [] { return false; }, true);
  ASSIGN_OR_RETURN(Side ours, Connect("this cluster", progress.Watching(std::move(here)), table));
  ASSIGN_OR_RETURN(Side theirs, Connect("the other cluster", progress.Watching(std::move(there)),
                                        options.other_table.empty() ? table : options.other_table));
  ASSIGN_OR_RETURN(const Tally tally, Comparison(options, std::move(ours), std::move(theirs), progress).Run(query));

  const auto [same, only_here, only_there, different] = tally.rows;
  fmt::print("rows: {}, cells: {}, only here: {}, only there: {}, different: {}",
             same + only_here + only_there + different, tally.cells, only_here, only_there, different);
  if (query.time_range.max != INT64_MAX) fmt::print(", columns passed over: {}", tally.recent_columns);
  fmt::print("\n");
  return only_here + only_there + different == 0;
}

}  // namespace kasatka::compare
