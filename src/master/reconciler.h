#pragma once

#include "master/assigner.h"
#include "master/catalog.h"
#include "master/table_folders.h"

namespace kasatka {

// Makes folders and region servers agree with the catalog. Every change to a table is first recorded there, and every
// step here can be repeated, so whoever calls Settle() next finishes whatever was begun.
// Safe for any number of threads, as long as one at a time settles a given table.
class Reconciler {
 public:
  Reconciler(const Runtime& runtime, const Settings& settings, Catalog& catalog, Cleaner& cleaner, Assigner& assigner)
      : settings_(settings), catalog_(catalog), folders_(runtime, catalog, cleaner), assigner_(assigner) {}

  // Opens at once the regions of all tables, so that a server reads a dead one's log only once.
  Status Recover();
  Status Settle(const TableName& name);

 private:
  Status ApplySchema(TableEntry& table);

  const Settings settings_;
  Catalog& catalog_;
  TableFolders folders_;
  Assigner& assigner_;
};

}  // namespace kasatka
