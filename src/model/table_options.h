#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/settings.h"
#include "base/status.h"
#include "model/file_format.h"
#include "model/mutation.h"
#include "model/schema.h"
#include "model/split_rules.h"

namespace kasatka {

enum class KeepDeletedCells : uint8_t { kFalse, kTrue, kUntilTtl };

struct FamilyOptions {
  std::string name;
  uint32_t max_versions = 1;
  uint32_t min_versions = 0;
  std::optional<int64_t> ttl_millis;
  KeepDeletedCells keep_deleted_cells = KeepDeletedCells::kFalse;
  bool new_version_behavior = false;
  Codec flush_codec = Codec::kNone;
  Codec minor_compaction_codec = Codec::kNone;
  Codec major_compaction_codec = Codec::kNone;
  BlockEncoding encoding = BlockEncoding::kNone;
  BloomShape bloom;
  Caching caching = Caching::kNormal;
  size_t block_bytes = 64 * kKiB;
  Settings settings;  // The table's, under the family's own configuration.
};

// A schema as the engine uses it.
struct TableOptions {
  // Refuses what makes no sense, and by name what we do not support.
  static StatusOr<TableOptions> Parse(const TableSchema& schema, const Settings& server_settings);

  std::optional<size_t> FamilyIndex(std::string_view family) const {
    for (size_t i = 0; i < families.size(); ++i) {
      if (SameBytes(families[i].name, family)) return i;
    }
    return std::nullopt;
  }

  // No families means all.
  StatusOr<std::vector<size_t>> FamilyIndexes(std::span<const std::string> names) const;

  Status NoSuchFamily(std::string_view family) const;

  TableName name;
  std::vector<FamilyOptions> families;  // Sorted by name.
  Durability durability = Durability::kUseDefault;
  bool read_only = false;
  bool compaction_enabled = true;
  bool split_enabled = true;
  bool merge_enabled = true;
  bool normalization_enabled = false;
  SplitRules split_rules;
  Settings settings;  // The server's, under the table's own configuration.
};

}  // namespace kasatka
