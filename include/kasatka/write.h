#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "model/mutation.h"

namespace kasatka::client {

// An atomic change to one row. It copies what it is given, and keeps its first mistake for Table::Apply to return.
class Write {
 public:
  void set_durability(Durability durability) { durability_ = durability; }

  // Views this object.
  StatusOr<Mutation> ToMutation() const;

 protected:
  Write(MutationType type, std::string_view row, int64_t timestamp);

  void AddCell(CellKey key, std::string_view value);

  int64_t timestamp_;
  std::optional<int64_t> ttl_millis_;

 private:
  MutationType type_;
  std::string row_;
  Buffer cells_;
  Durability durability_ = Durability::kUseDefault;
  Status status_;
};

class Put : public Write {
 public:
  explicit Put(std::string_view row) : Write(MutationType::kPut, row, kLatestTimestamp) {}

  Put& Add(std::string_view family, std::string_view qualifier, std::string_view value,
           int64_t timestamp = kLatestTimestamp) {
    AddCell({.family = family, .qualifier = qualifier, .timestamp = timestamp, .type = CellType::kPut}, value);
    return *this;
  }

  void set_ttl_millis(int64_t ttl_millis) { ttl_millis_ = ttl_millis; }
};

// Removes the whole row up to `timestamp`, unless it is narrowed by the methods below.
class Delete : public Write {
 public:
  explicit Delete(std::string_view row, int64_t timestamp = kLatestTimestamp)
      : Write(MutationType::kDelete, row, timestamp) {}

  // Each version up to the timestamp.
  Delete& Family(std::string_view family) { return Mark(CellType::kDeleteFamily, family, {}); }
  Delete& Column(std::string_view family, std::string_view qualifier) {
    return Mark(CellType::kDeleteColumn, family, qualifier);
  }

  // Only the version at the timestamp. Without one, that is a column's newest.
  Delete& FamilyVersion(std::string_view family) { return Mark(CellType::kDeleteFamilyVersion, family, {}); }
  Delete& Version(std::string_view family, std::string_view qualifier) {
    return Mark(CellType::kDelete, family, qualifier);
  }

 private:
  Delete& Mark(CellType type, std::string_view family, std::string_view qualifier) {
    AddCell({.family = family, .qualifier = qualifier, .timestamp = timestamp_, .type = type}, {});
    return *this;
  }
};

Status CheckRowKey(std::string_view row);

}  // namespace kasatka::client
