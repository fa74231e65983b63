// The second service's gets and scans.

#include "gateway/columns.h"
#include "model/cell_security.h"
#include "proto/client.pb.h"
#include "thrift/operations.h"
#include "thrift/rows.h"
#include "thrift/v2_types.h"

namespace kasatka::thrift {
namespace {

using client::Row;

StatusOr<TimeRange> TimeRangeFrom(const v2::TTimeRange& range) {
  return gateway::MakeTimeRange(range.minStamp, range.maxStamp);
}

// What a TGet and a TScan have in common. A TIMELINE read is met by the region itself, which is never behind.
template <typename Read>
Status FillQuery(const Read& read, Query& query) {
  if (read.__isset.authorizations) return NoVisibilityLabels();
  if (read.targetReplicaId > 0) return Error(Code::kUnsupported, "Kasatka does not support region replicas");
  for (const v2::TColumn& column : read.columns) {
    gateway::ColumnName name{column.family};
    if (column.__isset.qualifier) name.qualifier = column.qualifier;
    RETURN_IF_ERROR(gateway::Select(name, query));
  }
  if (read.__isset.timeRange) {
    ASSIGN_OR_RETURN(query.time_range, TimeRangeFrom(read.timeRange));
  }
  if (read.__isset.filterString) RETURN_IF_ERROR(SetFilter(read.filterString, query));
  if (read.__isset.filterBytes) {
    pb::Filter filter;
    if (!filter.ParsePartialFromString(read.filterBytes) || !filter.IsInitialized()) {
      return Error(Code::kIoError, "filterBytes is not the protobuf message Filter");
    }
    query.filter = {filter.name(), filter.serialized_filter()};
  }
  query.attributes.insert(read.attributes.begin(), read.attributes.end());
  query.cache_blocks = read.cacheBlocks || !read.__isset.cacheBlocks;
  return {};
}

enum class Wanted : bool { kExistence, kCells };

Status AddGet(const v2::TGet& get, Wanted wanted, gateway::Gets& gets) {
  if (get.existence_only && wanted == Wanted::kCells) {
    return Error(Code::kInvalidArgument, "a TResult cannot answer existence_only; call exists");
  }
  gets.rows.push_back(get.row);
  Query& query = gets.queries.emplace_back();
  RETURN_IF_ERROR(FillQuery(get, query));
  if (get.__isset.timestamp) {
    ASSIGN_OR_RETURN(query.time_range,
                     gateway::MakeTimeRange(get.timestamp, get.timestamp < INT64_MAX ? get.timestamp + 1 : -1));
  }
  if (get.__isset.maxVersions) RETURN_IF_ERROR(SetGetVersions(get.maxVersions, query));
  if (get.__isset.storeLimit && get.storeLimit >= 0) query.family_limit = get.storeLimit;
  query.family_offset = std::max(get.storeOffset, 0);
  if (wanted == Wanted::kExistence && !query.filter && !query.family_limit) query.family_limit = 1;
  return {};
}

Status Read(Job& job, const TableName& table, std::span<const v2::TGet> requests, Wanted wanted, auto shape) {
  RETURN_IF_ERROR(job.allowance.Spend(requests.size(), sizeof(Query)));
  gateway::Gets gets;
  gets.rows.reserve(requests.size());
  gets.queries.reserve(requests.size());
  for (const v2::TGet& get : requests) RETURN_IF_ERROR(AddGet(get, wanted, gets));
  RETURN_IF_ERROR(CheckGets(gets, job.allowance));
  job.backend.Read(job.origin, table, std::move(gets), job.AnswerWith(shape));
  return {};
}

Results AsResults(const std::vector<Row>& rows) { return {rows}; }

Status Get(Job& job, const TableName& table, const v2::TGet& get) {
  return Read(job, table, {&get, 1}, Wanted::kCells, [](const std::vector<Row>& rows) { return Result{rows.front()}; });
}

Status GetMultiple(Job& job, const TableName& table, const std::vector<v2::TGet>& gets) {
  return Read(job, table, gets, Wanted::kCells, AsResults);
}

Status Exists(Job& job, const TableName& table, const v2::TGet& get) {
  return Read(job, table, {&get, 1}, Wanted::kExistence,
              [](const std::vector<Row>& rows) { return !rows.front().empty(); });
}

Status ExistsAll(Job& job, const TableName& table, const std::vector<v2::TGet>& gets) {
  return Read(job, table, gets, Wanted::kExistence, [](const std::vector<Row>& rows) {
    std::vector<bool> found;
    for (const Row& row : rows) found.push_back(!row.empty());
    return found;
  });
}

StatusOr<std::shared_ptr<gateway::Cursor>> NewCursor(Job& job, const TableName& table, const v2::TScan& scan,
                                                     std::optional<uint32_t> most_rows = {}) {
  Query query{.reversed = scan.reversed,
              .max_versions = static_cast<uint32_t>(std::max(scan.maxVersions, 0)),
              .batch = static_cast<uint32_t>(std::max(scan.batchSize, 0))};
  gateway::SelectRange(scan.startRow, scan.stopRow, query);
  RETURN_IF_ERROR(FillQuery(scan, query));
  for (const auto& [family, range] : scan.colFamTimeRangeMap) {
    ASSIGN_OR_RETURN(query.family_time_ranges[family], TimeRangeFrom(range));
  }
  uint32_t limit = std::max(scan.limit, 0);
  if (most_rows && (limit == 0 || *most_rows < limit)) limit = *most_rows;
  return std::make_shared<gateway::Cursor>(gateway::Backend::NewScanner(job.origin, table, std::move(query), limit));
}

Status OpenScanner(Job& job, const TableName& table, const v2::TScan& scan) {
  ASSIGN_OR_RETURN(auto cursor, NewCursor(job, table, scan));
  return AnswerWithScanner(job, std::move(cursor));
}

Status GetScannerRows(Job& job, int32_t id, std::optional<int32_t> count) {
  ASSIGN_OR_RETURN(auto cursor, FindScanner(job, id));
  job.backend.Fetch(std::move(cursor), std::max(count.value_or(1), 0), job.AnswerWith(AsResults));
  return {};
}

Status GetScannerResults(Job& job, const TableName& table, const v2::TScan& scan, std::optional<int32_t> count) {
  const uint32_t rows = std::max(count.value_or(1), 0);
  ASSIGN_OR_RETURN(auto cursor, NewCursor(job, table, scan, rows));
  job.backend.Fetch(std::move(cursor), rows, job.AnswerWith(AsResults));
  return {};
}

// Unlike in the first service, the scanner need not exist.
Status CloseScanner(Job& job, int32_t id) {
  job.cursors.Remove(job.origin, id);
  job.call->Answer(Status());
  return {};
}

constexpr std::array kMethods{
    Quick<Get>("get"),
    Quick<GetMultiple>("getMultiple"),
    Quick<Exists>("exists"),
    Quick<ExistsAll>("existsAll"),
    Quick<OpenScanner>("openScanner"),
    Quick<GetScannerRows>("getScannerRows", Method::kThrowsIllegal),
    Quick<GetScannerResults>("getScannerResults"),
    Quick<CloseScanner>("closeScanner"),
};

}  // namespace

std::span<const Method> V2Reads() { return kMethods; }

}  // namespace kasatka::thrift
