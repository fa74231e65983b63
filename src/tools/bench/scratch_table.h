#pragma once

#include <functional>
#include <string>
#include <utility>

#include "kasatka/client.h"
#include "tools/bench/bench.h"

namespace kasatka::bench {

// The benchmark's own table. An attribute says what it holds, so that no other table is ever written or dropped.
class ScratchTable {
 public:
  // Creates it if it is missing and the first step is `create` or `load`.
  static StatusOr<ScratchTable> Open(client::ClientOptions client, const TableName& name, const std::string& contents,
                                     const BenchOptions& options);

  bool is_new() const { return is_new_; }

  Status Flush() const { return admin_.Flush(name_); }
  // Waits for it.
  Status Compact(const std::function<bool()>& cancelled) const;
  Status Drop();

 private:
  ScratchTable(client::Admin admin, TableName name, bool is_new)
      : admin_(std::move(admin)), name_(std::move(name)), is_new_(is_new) {}

  client::Admin admin_;
  TableName name_;
  bool is_new_;
};

}  // namespace kasatka::bench
