#pragma once

#include <cstdint>
#include <memory>

#include "base/settings.h"
#include "base/status.h"
#include "kasatka/row.h"
#include "model/query.h"
#include "model/table_name.h"

namespace kasatka::client {

class Cluster;

struct ScanOptions {
  uint32_t limit = 0;  // Of rows, unless zero.
  uint32_t rows_per_call = INT32_MAX;
  uint64_t bytes_per_call = 2 * kMiB;
};

// Narrows a query to the rows that start with `prefix`, in the direction that it already has.
void SelectRowPrefix(std::string_view prefix, Query& query);

// Yields whole rows in order, each once, across regions and through their moves. For one thread at a time.
class Scanner {
 public:
  Scanner(std::shared_ptr<Cluster> cluster, TableName table, Query query, ScanOptions options);
  Scanner(Scanner&&) noexcept;
  ~Scanner();

  // An empty row is the end. After an error, another call goes on from the same place.
  StatusOr<Row> Next();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kasatka::client
