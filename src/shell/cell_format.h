#pragma once

#include <string>

#include "model/cell.h"
#include "model/table_name.h"
#include "shell/options.h"

namespace kasatka::shell {

// Shows cells as `get` and `scan` do.
class CellFormat {
 public:
  CellFormat(const TableName& table, Options& options);

  // "family:qualifier"
  static std::string ColumnOf(const Cell& cell);
  // "timestamp=..., value=...", or the type of a delete marker.
  std::string ContentOf(const Cell& cell) const;

 private:
  bool is_meta_;
  size_t max_length_;
};

}  // namespace kasatka::shell
