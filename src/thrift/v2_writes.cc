// The second service's puts, deletes, increments and appends.

#include "gateway/deltas.h"
#include "model/cell_security.h"
#include "thrift/operations.h"
#include "thrift/rows.h"
#include "thrift/v2_types.h"

namespace kasatka::thrift {
namespace {

using client::Condition;
using client::Outcome;
using Text = std::string_view;

// HBase's TColumnValue, and the structs that hold it, as views of the request.
struct ColumnValue {
  Text family;
  Text qualifier;
  Text value;
  std::optional<int64_t> timestamp;
};

struct RowValues {
  Text row;
  std::vector<ColumnValue> columns;
  Config attributes;
  std::optional<int32_t> durability;
};

struct Put : RowValues {
  std::optional<int64_t> timestamp;
};

struct Append : RowValues {
  std::optional<bool> returns_results;
};

struct Change {
  std::optional<Put> put;
  std::optional<v2::TDelete> erase;
};

struct RowChanges {
  Text row;
  std::vector<Change> changes;
};

[[gnu::flatten]] void Decode(Decoder& in, ColumnValue& column) {
  std::optional<Text> tags;
  std::optional<int8_t> type;
  DecodeStruct(in, "a TColumnValue", column.family, column.qualifier, column.value, column.timestamp, tags, type);
  if (tags && !tags->empty()) in.Check(Error(Code::kUnsupported, "Kasatka does not support tags from clients"));
}

void Decode(Decoder& in, Put& put) {
  Unused fourth;
  std::optional<v2::TCellVisibility> visibility;
  DecodeStruct(in, "a TPut", put.row, put.columns, put.timestamp, fourth, put.attributes, put.durability, visibility);
  if (visibility) in.Check(NoVisibilityLabels());
}

void Decode(Decoder& in, Append& append) {
  std::optional<v2::TCellVisibility> visibility;
  DecodeStruct(in, "a TAppend", append.row, append.columns, append.attributes, append.durability, visibility,
               append.returns_results);
  if (visibility) in.Check(NoVisibilityLabels());
}

void Decode(Decoder& in, Change& change) {
  DecodeStruct(in, "a TMutation", change.put, change.erase);
  if (change.put.has_value() == change.erase.has_value()) in.Reject("a TMutation must be either a put or a delete");
}

void Decode(Decoder& in, RowChanges& row) { DecodeStruct(in, "a TRowMutations", row.row, row.changes); }

Status Finish(client::Write write, int32_t durability, const Config& attributes, WriteList& list) {
  if (durability < 0 || durability > std::to_underlying(Durability::kFsyncWal)) {
    return Error(Code::kInvalidArgument, "{} is not a TDurability", durability);
  }
  write.set_durability(static_cast<Durability>(durability));
  return list.Add(std::move(write), attributes);
}

Status Reserve(const RowValues& values, client::Write& write, WriteList& list) {
  size_t bytes = 0;
  for (const ColumnValue& column : values.columns) {
    bytes += column.family.size() + column.qualifier.size() + column.value.size();
  }
  return list.Reserve(write, values.columns.size(), bytes);
}

Status Add(const Put& request, WriteList& list) {
  client::Put put(request.row);
  RETURN_IF_ERROR(Reserve(request, put, list));
  const int64_t timestamp = request.timestamp.value_or(kLatestTimestamp);
  for (const ColumnValue& column : request.columns) {
    put.Add(column.family, column.qualifier, column.value, column.timestamp.value_or(timestamp));
  }
  return Finish(std::move(put), request.durability.value_or(0), request.attributes, list);
}

Status Add(const Append& request, WriteList& list) {
  client::Append append(request.row);
  RETURN_IF_ERROR(Reserve(request, append, list));
  gateway::Deltas<client::Append> deltas;
  for (const ColumnValue& column : request.columns) deltas.Add(column.family, column.qualifier, column.value);
  deltas.AddTo(append);
  return Finish(std::move(append), request.durability.value_or(0), request.attributes, list);
}

Status Add(const v2::TIncrement& request, WriteList& list) {
  if (request.__isset.cellVisibility) return NoVisibilityLabels();
  client::Increment increment(request.row);
  RETURN_IF_ERROR(list.Reserve(increment, request.columns.size(), 0));
  gateway::Deltas<client::Increment> deltas;
  for (const v2::TColumnIncrement& column : request.columns) deltas.Add(column.family, column.qualifier, column.amount);
  deltas.AddTo(increment);
  return Finish(std::move(increment), request.durability, {request.attributes.begin(), request.attributes.end()}, list);
}

Status Add(const v2::TDelete& request, WriteList& list) {
  enum DeleteType : uint8_t { kVersion, kColumn, kFamily, kFamilyVersion };
  client::Delete erase(request.row, request.__isset.timestamp ? request.timestamp : kLatestTimestamp);
  RETURN_IF_ERROR(list.Reserve(erase, request.columns.size(), 0));
  for (const v2::TColumn& column : request.columns) {
    const auto time = column.__isset.timestamp ? std::optional(column.timestamp) : std::nullopt;
    switch (request.deleteType) {
      case kVersion:
        erase.Version(column.family, column.qualifier, time);
        break;
      case kColumn:
        erase.Column(column.family, column.qualifier, time);
        break;
      case kFamily:
        erase.Family(column.family, time);
        break;
      case kFamilyVersion:
        if (!time) return Error(Code::kInvalidArgument, "DELETE_FAMILY_VERSION needs a timestamp in each column");
        erase.FamilyVersion(column.family, time);
        break;
      default:
        return Error(Code::kInvalidArgument, "{} is not a TDeleteType", request.deleteType);
    }
  }
  return Finish(std::move(erase), request.durability, {request.attributes.begin(), request.attributes.end()}, list);
}

Status CheckSameRow(Text row, const WriteList& list) {
  for (const client::Write& write : list.writes) {
    if (write.row() == row) continue;
    return Error(Code::kWrongRegion, "a mutation is of the row '{}', not of '{}'", Printable(write.row()),
                 Printable(row));
  }
  return {};
}

Status Add(const RowChanges& request, WriteList& list) {
  if (request.changes.empty()) return Error(Code::kInvalidArgument, "the TRowMutations has no mutations");
  for (const auto& [put, erase] : request.changes) RETURN_IF_ERROR(put ? Add(*put, list) : Add(*erase, list));
  return CheckSameRow(request.row, list);
}

template <typename Request>
Status ApplyAnd(Job& job, const TableName& table, const Request& request, auto shape) {
  WriteList list(job.allowance);
  RETURN_IF_ERROR(Add(request, list));
  job.backend.WriteRow(job.origin, table, {}, std::move(list.writes), job.AnswerWith(shape));
  return {};
}

template <typename Request>
Status Apply(Job& job, const TableName& table, const Request& request) {
  return ApplyAnd(job, table, request, [](const Outcome& /*outcome*/) { return Status(); });
}

auto AsResult(bool is_wanted) {
  static const client::Row nothing;
  return [is_wanted](const Outcome& outcome) { return Result{is_wanted ? outcome.row : nothing}; };
}

Status Increment(Job& job, const TableName& table, const v2::TIncrement& request) {
  return ApplyAnd(job, table, request, AsResult(request.returnResults || !request.__isset.returnResults));
}

Status AppendTo(Job& job, const TableName& table, const Append& request) {
  return ApplyAnd(job, table, request, AsResult(request.returns_results.value_or(true)));
}

template <typename Request>
Status ApplyEach(Job& job, const TableName& table, const std::vector<Request>& requests) {
  WriteList list(job.allowance);
  list.writes.reserve(requests.size());
  for (const Request& request : requests) RETURN_IF_ERROR(Add(request, list));
  job.backend.WriteEach(job.origin, table, std::move(list.writes),
                        [call = std::move(job.call)](const std::vector<Status>& each) {
                          const Status status = FirstFailure(each);
                          // deleteMultiple is declared to return those that failed, but HBase throws if any does.
                          if (std::same_as<Request, v2::TDelete> && status.ok()) return call->Answer(Results{});
                          call->Answer(status);
                        });
  return {};
}

template <typename Request>
Status ApplyIf(Job& job, const TableName& table, Text row, Condition condition, const Request& request) {
  WriteList list(job.allowance);
  RETURN_IF_ERROR(Add(request, list));
  if (const Status same = CheckSameRow(row, list); !same.ok()) {
    job.call->Fail(Status(Code::kInvalidArgument, std::string(same.message())));
    return {};
  }
  job.backend.WriteRow(job.origin, table, std::move(condition), std::move(list.writes),
                       job.AnswerWith([](const Outcome& outcome) { return outcome.applied; }));
  return {};
}

template <typename Request>
Status CheckAndApply(Job& job, const TableName& table, Text row, Text family, Text qualifier,
                     std::optional<Text> expected, const Request& request) {
  return ApplyIf(job, table, row, Condition::Equals(family, qualifier, expected.value_or("")), request);
}

Status CheckAndMutate(Job& job, const TableName& table, Text row, Text family, Text qualifier, int32_t op, Text value,
                      const RowChanges& request) {
  using enum filters::Op;
  // TCompareOp has the cell on the right, and a Condition has it on the left.
  constexpr std::array kOps{kGreater, kGreaterOrEqual, kEqual, kNotEqual, kLessOrEqual, kLess, kNone};
  if (op < 0 || op >= std::ssize(kOps)) return Error(Code::kInvalidArgument, "{} is not a TCompareOp", op);
  return ApplyIf(job, table, row, Condition::Compares(family, qualifier, kOps[op], value), request);
}

constexpr std::array kMethods{
    Quick<Apply<Put>>("put", Method::kWrites),
    Quick<Apply<v2::TDelete>>("deleteSingle", Method::kWrites),
    Quick<Apply<RowChanges>>("mutateRow", Method::kWrites),
    Quick<ApplyEach<Put>>("putMultiple", Method::kWrites),
    Quick<ApplyEach<v2::TDelete>>("deleteMultiple", Method::kWrites),
    Quick<CheckAndApply<Put>>("checkAndPut", Method::kWrites),
    Quick<CheckAndApply<v2::TDelete>>("checkAndDelete", Method::kWrites),
    Quick<CheckAndMutate>("checkAndMutate", Method::kWrites),
    Quick<Increment>("increment", Method::kWrites),
    Quick<AppendTo>("append", Method::kWrites),
};

}  // namespace

std::span<const Method> V2Writes() { return kMethods; }

}  // namespace kasatka::thrift
