#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "kasatka/row.h"
#include "kasatka/scanner.h"
#include "kasatka/write.h"
#include "model/query.h"
#include "model/table_name.h"

namespace kasatka::client {

class Cluster;

// Reads and writes. They fail with kTableNotFound or kTableNotEnabled without retrying.
class Table {
 public:
  Table(std::shared_ptr<Cluster> cluster, TableName name) : cluster_(std::move(cluster)), name_(std::move(name)) {}

  const TableName& name() const { return name_; }

  // The result is empty if nothing matches. The bounds of `query` play no part.
  StatusOr<Row> Get(std::string_view row, const Query& query = {}) const;
  Scanner Scan(Query query = {}, ScanOptions options = {}) const {
    return {cluster_, name_, std::move(query), options};
  }

  // If a reply is lost the write is sent again, so it may be applied twice.
  Status Apply(const Write& write) const;

 private:
  std::shared_ptr<Cluster> cluster_;
  TableName name_;
};

}  // namespace kasatka::client
