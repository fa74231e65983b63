#pragma once

#include <string>
#include <vector>

#include "master/catalog.h"
#include "master/table_folders.h"
#include "model/region_control.h"

namespace kasatka {

// Makes folders and region servers agree with the catalog. Every change to a table is first recorded there, and every
// step here can be repeated, so whoever calls Settle() next finishes whatever was begun.
// Safe for any number of threads, as long as one at a time settles a given table.
class Reconciler {
 public:
  // `dead_logs` are those that may hold edits which no region has flushed.
  Reconciler(const Runtime& runtime, const Settings& settings, Catalog& catalog, Cleaner& cleaner,
             RegionControl& server, std::vector<std::string> dead_logs)
      : runtime_(runtime),
        settings_(settings),
        catalog_(catalog),
        folders_(runtime, catalog, cleaner),
        server_(server),
        dead_logs_(std::move(dead_logs)) {}

  // Opens at once all regions that may have edits in the dead logs, so that those are read only once.
  void Recover();
  Status Settle(const TableName& name);
  // Flushes the regions and removes the dead logs; unless a region is yet to read them.
  Status RetireDeadLogs();

  // Records that they are closed, even if some fail to. Settle() opens those that should be open.
  Status Close(TableEntry& table, std::span<const RegionInfo> regions);

 private:
  Status ApplySchema(TableEntry& table);
  std::vector<std::string> DeadLogs();
  Status Open(std::span<TableEntry> tables);

  const Runtime runtime_;
  const Settings settings_;
  Catalog& catalog_;
  TableFolders folders_;
  RegionControl& server_;

  Mutex dead_logs_mu_;
  std::vector<std::string> dead_logs_ GUARDED_BY(dead_logs_mu_);
};

}  // namespace kasatka
