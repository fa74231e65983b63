#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "master/catalog.h"
#include "master/meta_view.h"
#include "master/reconciler.h"
#include "master/table_locks.h"

namespace kasatka {

// Changes tables. A change that has been recorded is finished in the end, even if its call fails or the master dies.
// Each call returns when its change is done. Safe for any number of threads.
class Master {
 public:
  Master(const Runtime& runtime, const Settings& settings, ServerName name, RegionControl& server,
         std::vector<std::string> dead_logs);

  // Opens every enabled table on the server, which reads their edits from the dead logs.
  Status Start();
  // Once nothing calls it any more.
  Status Stop() { return catalog_.Stop(); }

  Status CreateTable(const TableSchema& schema, std::vector<std::string> split_keys);
  Status EnableTable(const TableName& name);
  Status DisableTable(const TableName& name);
  Status TruncateTable(const TableName& name, bool keep_splits);
  Status DeleteTable(const TableName& name);
  Status FlushTable(const TableName& name, const std::vector<std::string>& families);

  StatusOr<std::shared_ptr<const TableEntry>> FindTable(const TableName& name) const;

  const ServerName& name() const { return name_; }
  const Runtime& runtime() const { return runtime_; }
  const Catalog& catalog() const { return catalog_; }
  MetaView& meta() { return meta_; }
  RegionControl& server() { return server_; }

 private:
  Status ChangeTable(const TableName& name, const std::function<Status(TableEntry&)>& change);
  Status Settle(const TableName& name);
  void RetireDeadLogs();
  void AddRegions(TableEntry& table, const std::vector<std::string>& split_keys);

  const Runtime runtime_;
  const Settings settings_;
  const ServerName name_;
  RegionControl& server_;
  Catalog catalog_;
  MetaView meta_;
  Reconciler reconciler_;
  TableLocks locks_;

  Mutex mu_;
  uint64_t last_region_id_ GUARDED_BY(mu_) = 0;
  std::set<TableName> unsettled_ GUARDED_BY(mu_);  // Those that will be tried again.
};

}  // namespace kasatka
