#include "master/master.h"

#include <algorithm>

#include "base/logging.h"

namespace kasatka {
namespace {

using TableIs = TableEntry::State;

constexpr Milliseconds kRetryDelay{10'000};
// A region's name is a row of hbase:meta, and holds its start key with its table's name, its id and a hash.
constexpr size_t kMaxSplitKeyLength = kMaxRowLength - 1024;

Status RequireEnabled(const TableEntry& table) {
  if (table.state == TableIs::kEnabled) return {};
  return Error(Code::kTableNotEnabled, "{} is not enabled", table.schema.name.name());
}

Status RequireDisabled(const TableEntry& table) {
  if (table.visible_state() == TableState::kDisabled) return {};
  return Error(Code::kTableNotDisabled, "{} is not disabled", table.schema.name.name());
}

Status RefuseSystemTable(const TableName& name) {
  if (!name.is_system()) return {};
  return Error(Code::kConstraint, "{} cannot be made or changed: the namespace hbase is the server's own", name.name());
}

Status SortSplitKeys(std::vector<std::string>& keys) {
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
    return Error(Code::kInvalidArgument, "the split key '{}' is given twice", Printable(*twice));
  }
  if (std::ranges::any_of(keys,
                          [](const std::string& key) { return key.empty() || key.size() > kMaxSplitKeyLength; })) {
    return Error(Code::kInvalidArgument, "a split key must have 1 to {} bytes", kMaxSplitKeyLength);
  }
  return {};
}

}  // namespace

Master::Master(const Runtime& runtime, const Settings& settings, ServerName name, RegionControl& server,
               std::vector<std::string> dead_logs)
    : runtime_(runtime),
      settings_(settings),
      name_(std::move(name)),
      server_(server),
      catalog_(runtime, name_),
      meta_(catalog_, runtime.clock),
      reconciler_(runtime, settings, catalog_, server, std::move(dead_logs)) {}

Status Master::Start() {
  RETURN_IF_ERROR(catalog_.Open().WithContext("cannot open the catalog"));
  reconciler_.Recover();
  for (const auto state = catalog_.State(); const auto& [table, entry] : state->tables) {
    const TableLocks::Lock lock(locks_, table);
    std::ignore = Settle(table);
  }
  runtime_.flusher.Post([this] { RetireDeadLogs(); });
  return {};
}

void Master::RetireDeadLogs() {
  if (!reconciler_.RetireDeadLogs().ok()) runtime_.flusher.PostAfter(kRetryDelay, [this] { RetireDeadLogs(); });
}

// Needs the table's lock.
Status Master::Settle(const TableName& name) {
  Status status = reconciler_.Settle(name);
  if (status.ok()) return status;
  LogError("table {}: {}; trying again in {} s", name.name(), status.message(), kRetryDelay.count() / 1000);
  if (const MutexLock lock(mu_); !unsettled_.insert(name).second) return status;
  runtime_.chores.PostAfter(kRetryDelay, [this, name] {
    const TableLocks::Lock table_lock(locks_, name);
    {
      const MutexLock lock(mu_);
      unsettled_.erase(name);
    }
    std::ignore = Settle(name);
  });
  return status;
}

StatusOr<std::shared_ptr<const TableEntry>> Master::FindTable(const TableName& name) const {
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  const auto found = state->tables.find(name);
  if (found == state->tables.end()) return Error(Code::kTableNotFound, "{}", name.name());
  return found->second;
}

Status Master::ChangeTable(const TableName& name, const std::function<Status(TableEntry&)>& change) {
  RETURN_IF_ERROR(RefuseSystemTable(name));
  const TableLocks::Lock lock(locks_, name);
  ASSIGN_OR_RETURN(const auto current, FindTable(name));
  TableEntry table = *current;
  RETURN_IF_ERROR(change(table));
  RETURN_IF_ERROR(catalog_.Put(table));
  return Settle(name);
}

// Ids only grow, so that no region gets the name, and with it the logged edits, of one that was dropped.
void Master::AddRegions(TableEntry& table, const std::vector<std::string>& split_keys) {
  const MutexLock lock(mu_);
  last_region_id_ =
      std::max({last_region_id_ + 1, name_.start_code, static_cast<uint64_t>(runtime_.clock.WallMillis())});
  for (const RegionEntry& region : table.regions) last_region_id_ = std::max(last_region_id_, region.info.id() + 1);
  for (size_t i = 0; i <= split_keys.size(); ++i) {
    table.regions.push_back({RegionInfo(table.schema.name, i == 0 ? "" : split_keys[i - 1],
                                        i == split_keys.size() ? "" : split_keys[i], last_region_id_)});
  }
}

Status Master::CreateTable(const TableSchema& schema, std::vector<std::string> split_keys) {
  const TableName& name = schema.name;
  RETURN_IF_ERROR(RefuseSystemTable(name));
  if (name.name_space() != kDefaultNamespace) return Error(Code::kNamespaceNotFound, "{}", name.name_space());
  ASSIGN_OR_RETURN(const TableOptions options, TableOptions::Parse(schema, settings_));
  RETURN_IF_ERROR(CheckSanity(schema, options));
  RETURN_IF_ERROR(SortSplitKeys(split_keys));

  const TableLocks::Lock lock(locks_, name);
  if (FindTable(name).ok()) return Error(Code::kTableExists, "{}", name.name());
  TableEntry table{.schema = schema};
  AddRegions(table, split_keys);
  RETURN_IF_ERROR(catalog_.Put(table));
  LogInfo("creating the table {} with {} regions", name.name(), table.regions.size());
  return Settle(name);
}

Status Master::EnableTable(const TableName& name) {
  return ChangeTable(name, [](TableEntry& table) -> Status {
    RETURN_IF_ERROR(RequireDisabled(table));
    if (table.state == TableIs::kDisabled) table.state = TableIs::kEnabling;
    return {};
  });
}

Status Master::DisableTable(const TableName& name) {
  return ChangeTable(name, [](TableEntry& table) -> Status {
    RETURN_IF_ERROR(RequireEnabled(table));
    table.state = TableIs::kDisabling;
    return {};
  });
}

Status Master::TruncateTable(const TableName& name, bool keep_splits) {
  return ChangeTable(name, [&](TableEntry& table) -> Status {
    RETURN_IF_ERROR(RequireDisabled(table));
    std::vector<std::string> split_keys;
    for (RegionEntry& region : table.regions) {
      if (std::exchange(region.state, RegionEntry::State::kRetired) == RegionEntry::State::kRetired) continue;
      if (keep_splits && !region.info.start_key().empty()) split_keys.push_back(region.info.start_key());
    }
    AddRegions(table, split_keys);
    table.state = TableIs::kEnabling;
    LogInfo("truncating the table {}", name.name());
    return {};
  });
}

Status Master::DeleteTable(const TableName& name) {
  return ChangeTable(name, [&](TableEntry& table) -> Status {
    RETURN_IF_ERROR(RequireDisabled(table));
    table.state = TableIs::kDeleting;
    LogInfo("dropping the table {}", name.name());
    return {};
  });
}

Status Master::FlushTable(const TableName& name, const std::vector<std::string>& families) {
  if (name == TableName::Meta()) return {};  // A view holds nothing of its own.
  const TableLocks::Lock lock(locks_, name);
  ASSIGN_OR_RETURN(const auto table, FindTable(name));
  RETURN_IF_ERROR(RequireEnabled(*table));
  for (const RegionInfo& region : table->RegionsIn(RegionEntry::State::kLive)) {
    RETURN_IF_ERROR(server_.FlushRegion(region, families));
  }
  return {};
}

}  // namespace kasatka
