#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

inline constexpr std::string_view kDefaultNamespace = "default";
inline constexpr std::string_view kSystemNamespace = "hbase";

// Its parts are checked, so they are safe in paths and messages.
class TableName {
 public:
  TableName() = default;

  // An empty namespace is the default one.
  static StatusOr<TableName> Make(std::string_view name_space, std::string_view qualifier);
  // "table" or "namespace:table".
  static StatusOr<TableName> Parse(std::string_view name);
  static const TableName& Meta();

  // As HBase prints it: without the namespace if that is the default.
  const std::string& name() const { return name_; }
  std::string_view name_space() const;
  std::string_view qualifier() const;
  bool is_system() const { return name_space() == kSystemNamespace; }

  std::strong_ordering operator<=>(const TableName&) const = default;

 private:
  explicit TableName(std::string name) : name_(std::move(name)) {}

  std::string name_;
};

Status CheckNamespaceName(std::string_view name);
Status CheckSnapshotName(std::string_view name);

}  // namespace kasatka
