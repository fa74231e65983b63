#pragma once

#include <map>
#include <string>

#include "base/executor.h"
#include "fs/hdfs/name_node.h"

namespace kasatka::hdfs {

// Has HDFS close files for their writers: the DataNodes stop taking bytes, and agree on a length that holds all that
// each has acknowledged. That begins at a DataNode's next heartbeat. Safe for any number of threads.
class LeaseRecovery {
 public:
  LeaseRecovery(Clock& clock, Executor& executor, const std::string& client_name, NameNode& name_node)
      : clock_(clock), executor_(executor), client_name_(client_name), name_node_(name_node) {}

  // Starts a recovery unless one has lately been started. True while the file is open.
  StatusOr<bool> Advance(const std::string& path);

  // Gives up after some seconds, with kUnavailable.
  Status Await(const std::string& path);

  // Keeps at it until the file is closed or gone.
  void RunInBackground(const std::string& path, Milliseconds delay = {});

 private:
  bool StartedLately(const std::string& path);

  Clock& clock_;
  Executor& executor_;
  const std::string& client_name_;
  NameNode& name_node_;

  Mutex mu_;
  std::map<std::string, Instant> started_ GUARDED_BY(mu_);
};

}  // namespace kasatka::hdfs
