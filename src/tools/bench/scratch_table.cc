#include "tools/bench/scratch_table.h"

#include "gateway/family_defaults.h"
#include "net/socket.h"

namespace kasatka::bench {
namespace {

constexpr const char* kContentsAttribute = "KASATKA_BENCH_1";

// A server keeps any attribute that it is given, so a misspelt one would be measured as if it were in force.
StatusOr<Config> ParseAttributes(const std::vector<std::string>& assignments) {
  Config attributes;
  for (const std::string& assignment : assignments) RETURN_IF_ERROR(AddConfigAssignment(assignment, attributes));
  for (const auto& [key, value] : attributes) {
    if (key == "VERSIONS") return Error(Code::kInvalidArgument, "give --versions in place of --family VERSIONS");
    if (key.contains('.') || gateway::FamilyDefaults().contains(key)) continue;
    return Error(Code::kInvalidArgument, "--family knows no attribute {}", Printable(key));
  }
  return attributes;
}

Status Create(const client::Admin& admin, const TableName& name, const std::string& contents, const Config& attributes,
              const BenchOptions& options) {
  FamilySchema values{.name = std::string(kValueFamily), .attributes = attributes};
  values.attributes["VERSIONS"] = std::to_string(options.shape.versions);
  TableSchema schema{.name = name,
                     .attributes = {{kContentsAttribute, contents}},
                     .families = {std::move(values), {.name = std::string(kCounterFamily)}}};
  std::vector<std::string> split_keys;
  if (options.salt_buckets > 0) {
    ASSIGN_OR_RETURN(const client::Salt salt, client::Salt::WithBuckets(options.salt_buckets));
    salt.RecordIn(schema);
  } else if (options.regions > 1) {
    ASSIGN_OR_RETURN(split_keys, EvenSplitKeys(client::SplitAlgorithm::kHexString, options.regions));
  }
  return admin.Create(schema, std::move(split_keys));
}

}  // namespace

StatusOr<ScratchTable> ScratchTable::Open(client::ClientOptions client, const TableName& name,
                                          const std::string& contents, const BenchOptions& options) {
  ASSIGN_OR_RETURN(const Config attributes, ParseAttributes(options.family_attributes));
  client.cancelled = [] { return false; };  // It is dropped after a Ctrl-C too.
  ASSIGN_OR_RETURN(const client::Client connected, client::Client::Connect(std::move(client)));
  const client::Admin admin = connected.GetAdmin();
  ASSIGN_OR_RETURN(const bool exists, admin.Exists(name));
  if (!exists) {
    if (options.steps.front() != "load" && options.steps.front() != "create") {
      return Error(Code::kTableNotFound, "there is no table {}; begin with the step load", name.name());
    }
    RETURN_IF_ERROR(Create(admin, name, contents, attributes, options));
    return ScratchTable(admin, name, true);
  }
  ASSIGN_OR_RETURN(const TableSchema schema, admin.GetSchema(name));
  const auto held = schema.attributes.find(kContentsAttribute);
  if (held == schema.attributes.end()) {
    return Error(Code::kInvalidArgument, "kasatka bench did not make the table {}; name a new one with --table",
                 name.name());
  }
  if (held->second != contents && options.steps != std::vector<std::string>{"drop"}) {
    return Error(Code::kInvalidArgument, "the table {} was loaded with {}; give those, or run the step drop alone",
                 name.name(), Printable(held->second));
  }
  if (!std::ranges::includes(schema.families.front().attributes, attributes)) {
    return Error(Code::kInvalidArgument, "the table {} was made with another --family; run the step drop first",
                 name.name());
  }
  return ScratchTable(admin, name, false);
}

Status ScratchTable::Compact(const std::function<bool()>& cancelled) const {
  RETURN_IF_ERROR(admin_.Compact(name_, client::Compaction::kMajor));
  // HBase reports none while it is only queued, and between two regions.
  constexpr int kQuietPolls = 5;
  for (int quiet = 0; quiet < kQuietPolls;) {
    if (cancelled()) return Cancelled();
    SystemClock().Sleep(Milliseconds(10));
    ASSIGN_OR_RETURN(const CompactionState state, admin_.GetCompactionState(name_));
    quiet = state == CompactionState::kNone ? quiet + 1 : 0;
  }
  return {};
}

Status ScratchTable::Drop() {
  is_new_ = false;
  ASSIGN_OR_RETURN(const TableState state, admin_.GetState(name_));
  if (state != TableState::kDisabled) RETURN_IF_ERROR(admin_.Disable(name_));
  return admin_.Drop(name_);
}

}  // namespace kasatka::bench
