#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "thrift/method.h"

// What the two services do alike. An error here is the request's own, found before any table is touched.
namespace kasatka::thrift {

// Builds the writes of one request within its allowance, and finds their mistakes before any is applied.
class WriteList {
 public:
  explicit WriteList(Allowance& allowance) : allowance_(allowance) {}

  // Before cells are added: `bytes` is the sum of their families, qualifiers and values.
  Status Reserve(client::Write& write, size_t cells, size_t bytes);
  Status Add(client::Write write, const Config& attributes);

  std::vector<client::Write> writes;

 private:
  Allowance& allowance_;
};

Status FirstFailure(const std::vector<Status>& outcomes);

Status SetGetVersions(int32_t versions, Query& query);
Status SetFilter(std::string_view text, Query& query);
// Each row gets a copy of its query on its way.
Status CheckGets(const gateway::Gets& gets, Allowance& allowance);

// Each takes or answers the job's call.
Status AnswerWithScanner(Job& job, std::shared_ptr<gateway::Cursor> cursor);
Status AnswerClusterId(Job& job);

template <int32_t kType>
Status AnswerServerType(Job& job) {
  job.call->Answer(kType);
  return {};
}

StatusOr<std::shared_ptr<gateway::Cursor>> FindScanner(Job& job, int32_t id);
Status NoSuchScanner(int32_t id);

// Does what HBase's client would: sorts the families, gives them its defaults, and refuses bad ones.
Status FinishSchema(TableSchema& schema, const Job& job);

StatusOr<bool> IsInState(const client::Client& client, const TableName& table, TableState state);
// None if there is no such table.
StatusOr<std::vector<client::RegionLocation>> RegionsOrNone(const client::Client& client, const TableName& table);

}  // namespace kasatka::thrift
