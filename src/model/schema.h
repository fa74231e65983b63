#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "model/table_name.h"

namespace kasatka {

// Schemas are kept as clients wrote them, so that each attribute is echoed back. table_options.h gives them meaning.

struct FamilySchema {
  std::string name;
  Config attributes;
  Config configuration;

  bool operator==(const FamilySchema&) const = default;
};

struct TableSchema {
  const FamilySchema* FindFamily(std::string_view family) const {
    for (const FamilySchema& candidate : families) {
      if (candidate.name == family) return &candidate;
    }
    return nullptr;
  }

  TableName name;
  Config attributes;
  Config configuration;
  std::vector<FamilySchema> families;  // Sorted by name.

  bool operator==(const TableSchema&) const = default;
};

struct NamespaceSchema {
  std::string name;
  Config configuration;
};

// The numbers are HBase's.
enum class TableState : uint8_t { kEnabled, kDisabled, kDisabling, kEnabling };

}  // namespace kasatka
