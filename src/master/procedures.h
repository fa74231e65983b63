#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <map>

#include "base/mutex.h"
#include "master/catalog.h"

namespace kasatka {

// HBase answers a change with the id of a procedure, which the client polls. Here the id is given only when the change
// is done. Safe for any number of threads.
class Procedures {
 public:
  using Nonce = ProcedureRecord::Nonce;
  using Work = std::function<Status()>;

  // `finish_table` does what is left of a table's last change.
  Procedures(Catalog& catalog, std::function<Status(const TableName&)> finish_table)
      : catalog_(catalog), finish_table_(std::move(finish_table)) {}

  // Runs the change; unless this is a retry, which gets the first attempt's outcome or finishes it, even if that went
  // to another master. A nonce of zero is none. `finish` is for a change that is more than its record in the catalog.
  StatusOr<uint64_t> Run(Nonce nonce, const Work& change, const Work& finish = {});

  // Adds the procedure that this thread is running, if any, to the change of the catalog that commits it.
  static void NoteIn(CatalogState& state, std::optional<TableName> table = {});

 private:
  Status RunOrFinish(Nonce nonce, const Work& change, const Work& finish);

  Catalog& catalog_;
  const std::function<Status(const TableName&)> finish_table_;

  Mutex mu_;
  uint64_t last_id_ GUARDED_BY(mu_) = 0;
  std::map<Nonce, std::shared_future<StatusOr<uint64_t>>> outcomes_ GUARDED_BY(mu_);
  std::deque<Nonce> oldest_first_ GUARDED_BY(mu_);
};

}  // namespace kasatka
