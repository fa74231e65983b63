#pragma once

#include <span>

#include "master/catalog.h"
#include "master/cleaner.h"
#include "region/inheritance.h"

namespace kasatka {

// What TableFolders::WriteDescriptor wrote.
StatusOr<TableSchema> ReadTableDescriptor(FileSystem& fs, const TableName& table);

// Makes and retires a table's folders. Its regions that these steps touch are closed, and each step can be repeated.
class TableFolders {
 public:
  TableFolders(const Runtime& runtime, Catalog& catalog, Cleaner& cleaner)
      : runtime_(runtime), catalog_(catalog), cleaner_(cleaner) {}

  // These two record in the catalog what they have done.
  Status CreateNewRegions(TableEntry& table);
  Status ArchiveRetiredRegions(TableEntry& table);

  Status ArchiveTable(const TableName& name);

  Status WriteDescriptor(const TableSchema& schema);

  // At once, so that a family that is added again is empty.
  Status RetireDroppedFamilies(const TableOptions& table, std::span<const RegionInfo> regions);

 private:
  StatusOr<std::map<std::string, Bequest>> ReadParents(const TableEntry& table);

  const Runtime runtime_;
  Catalog& catalog_;
  Cleaner& cleaner_;
};

}  // namespace kasatka
