#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fs/hdfs/block_reader.h"
#include "fs/hdfs/data_nodes.h"

namespace kasatka::hdfs {

// Reads from a given DataNode, on connections that it keeps for a few seconds. Safe for any number of threads.
class ReaderPool {
 public:
  ReaderPool(const Options& options, Clock& clock, Executor& executor, const std::string& client_name, DataNodes& nodes)
      : options_(options), clock_(clock), executor_(executor), client_name_(client_name), nodes_(nodes) {}

  // A node that cannot be reached gives kUnavailable or kTimedOut, and becomes a suspect.
  Status Read(const wire::DatanodeInfo& node, const BlockRead& read);

 private:
  struct Idle {
    std::string node;  // Its UUID.
    std::unique_ptr<BlockReader> reader;
    Instant since;
  };

  Idle Take(const std::string& node, const BlockRead& read);
  void Keep(Idle idle);
  void CloseOld();

  const Options& options_;
  Clock& clock_;
  Executor& executor_;
  const std::string& client_name_;
  DataNodes& nodes_;

  Mutex mu_;
  std::vector<Idle> idle_ GUARDED_BY(mu_);  // Oldest first.
  bool closing_is_due_ GUARDED_BY(mu_) = false;
};

}  // namespace kasatka::hdfs
