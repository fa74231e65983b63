#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "model/schema.h"
#include "shell/value.h"

namespace kasatka::shell {

struct NewTable {
  TableSchema schema;
  std::vector<std::string> split_keys;
};

// The arguments of `create` after the name: families, as names or as hashes with a NAME, and hashes for the table.
StatusOr<NewTable> ParseNewTable(const TableName& name, std::span<const Value> arguments);

// The lines of `describe`.
std::string DescribeTable(const TableSchema& schema);
std::string DescribeFamily(const FamilySchema& family);

}  // namespace kasatka::shell
