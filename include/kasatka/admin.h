#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "model/schema.h"
#include "model/table_name.h"

namespace kasatka::client {

class Cluster;

enum class Compaction : bool { kMinor, kMajor };
enum class Splits : bool { kDrop, kKeep };

// Manages tables. But for Compact, each change has finished when its call returns.
class Admin {
 public:
  explicit Admin(std::shared_ptr<Cluster> cluster) : cluster_(std::move(cluster)) {}

  // The users' tables whose whole name matches.
  StatusOr<std::vector<TableName>> ListTables(std::string_view regex = ".*") const;
  StatusOr<TableSchema> GetSchema(const TableName& table) const;
  StatusOr<bool> Exists(const TableName& table) const;
  StatusOr<TableState> GetState(const TableName& table) const;

  // The split keys may be in any order.
  Status Create(const TableSchema& schema, std::vector<std::string> split_keys = {}) const;
  Status Enable(const TableName& table) const;
  Status Disable(const TableName& table) const;
  // Both need a disabled table. Truncate leaves it enabled.
  Status Drop(const TableName& table) const;
  Status Truncate(const TableName& table, Splits splits) const;

  // An empty family means all.
  Status Flush(const TableName& table, std::string_view family = {}) const;
  Status Compact(const TableName& table, Compaction kind, std::string_view family = {}) const;

 private:
  std::shared_ptr<Cluster> cluster_;
};

}  // namespace kasatka::client
