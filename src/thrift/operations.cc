#include "thrift/operations.h"

#include <algorithm>

#include "gateway/family_defaults.h"
#include "model/table_options.h"

namespace kasatka::thrift {
namespace {

constexpr size_t kCellOverheadBytes = 24;  // In a cell block.
constexpr size_t kStringOverheadBytes = 48;

size_t BytesOf(const Config& attributes) {
  size_t bytes = 0;
  for (const auto& [name, value] : attributes) bytes += (2 * kStringOverheadBytes) + name.size() + value.size();
  return bytes;
}

size_t BytesOf(const Query& query) {
  size_t bytes = sizeof query + BytesOf(query.attributes);
  for (const auto& [family, qualifiers] : query.columns) {
    bytes += kStringOverheadBytes + family.size();
    for (const std::string& qualifier : qualifiers) bytes += kStringOverheadBytes + qualifier.size();
  }
  return bytes;
}

}  // namespace

Status WriteList::Reserve(client::Write& write, size_t cells, size_t bytes) {
  RETURN_IF_ERROR(client::CheckRowKey(write.row()));
  bytes += cells * (kCellOverheadBytes + write.row().size());
  RETURN_IF_ERROR(allowance_.Spend(sizeof write + bytes));
  write.Reserve(bytes);
  return {};
}

Status WriteList::Add(client::Write write, const Config& attributes) {
  RETURN_IF_ERROR(write.ToMutation().status());
  if (!attributes.empty()) {
    RETURN_IF_ERROR(allowance_.Spend(BytesOf(attributes)));
    write.set_attributes(attributes);
  }
  writes.push_back(std::move(write));
  return {};
}

Status FirstFailure(const std::vector<Status>& outcomes) {
  const auto failure = std::ranges::find_if_not(outcomes, &Status::ok);
  if (failure == outcomes.end()) return {};
  const size_t failed = outcomes.size() - std::ranges::count_if(outcomes, &Status::ok);
  return outcomes.size() == 1 ? *failure
                              : failure->WithContext(fmt::format("{} of {} writes failed", failed, outcomes.size()));
}

Status SetGetVersions(int32_t versions, Query& query) {
  if (versions <= 0) return Error(Code::kIoError, "maxVersions must be positive, but is {}", versions);
  query.max_versions = versions;
  return {};
}

Status SetFilter(std::string_view text, Query& query) {
  StatusOr<SerializedObject> filter = ParseFilterString(text);
  if (!filter.ok()) return {Code::kInvalidArgument, std::string(filter.status().message())};
  query.filter = *std::move(filter);
  return {};
}

Status CheckGets(const gateway::Gets& gets, Allowance& allowance) {
  for (const std::string& row : gets.rows) RETURN_IF_ERROR(client::CheckRowKey(row));
  if (gets.queries.size() != 1) return {};
  return allowance.Spend(gets.rows.size(), BytesOf(gets.queries.front()));
}

Status AnswerWithScanner(Job& job, std::shared_ptr<gateway::Cursor> cursor) {
  job.call->Answer(job.cursors.Add(job.origin, std::move(cursor), job.request_bytes));
  return {};
}

Status AnswerClusterId(Job& job) {
  job.call->Answer(job.backend.cluster_id());
  return {};
}

StatusOr<std::shared_ptr<gateway::Cursor>> FindScanner(Job& job, int32_t id) {
  ASSIGN_OR_RETURN(auto cursor, job.cursors.Use(job.origin, id));
  if (cursor != nullptr) return cursor;
  return NoSuchScanner(id);
}

Status NoSuchScanner(int32_t id) {
  return Error(Code::kInvalidArgument,
               "scanner ID is invalid: {} was never opened, was closed, was idle for too long "
               "(hbase.client.scanner.timeout.period), or made way for another (kasatka.max.scanners)",
               id);
}

Status FinishSchema(TableSchema& schema, const Job& job) {
  constexpr size_t kMaxFamilies = 1000;  // Checking them takes quadratic time.
  if (schema.families.size() > kMaxFamilies) {
    return Error(Code::kRequestTooBig, "a table may have at most {} families", kMaxFamilies);
  }
  for (FamilySchema& family : schema.families) family.attributes.merge(Config(gateway::FamilyDefaults()));
  std::ranges::sort(schema.families, {}, &FamilySchema::name);
  if (schema.families.empty()) return {};  // That is for the master to refuse.
  return TableOptions::Parse(schema, job.backend.options().settings).status();
}

StatusOr<bool> IsInState(const client::Client& client, const TableName& table, TableState state) {
  ASSIGN_OR_RETURN(const TableState actual, client.GetAdmin().GetState(table));
  return actual == state;
}

StatusOr<std::vector<client::RegionLocation>> RegionsOrNone(const client::Client& client, const TableName& table) {
  auto regions = client.GetAdmin().ListRegions(table);
  if (regions.status().code() == Code::kTableNotFound) return std::vector<client::RegionLocation>();
  return regions;
}

}  // namespace kasatka::thrift
