#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/executor.h"
#include "fs/hdfs/name_node.h"

namespace kasatka::hdfs {

// Keeps the files that are being written from being taken for abandoned: it renews this client's lease, and has each
// send heartbeats to its DataNodes. With no such file it has no timer. Safe for any number of threads.
class LeaseKeeper {
 public:
  class File {
   public:
    virtual ~File() = default;
    virtual void Tend() = 0;  // Once in each heartbeat period.
  };

  LeaseKeeper(const Options& options, Executor& executor, const std::string& client_name, NameNode& name_node)
      : options_(options), executor_(executor), client_name_(client_name), name_node_(name_node) {}

  void Keep(std::weak_ptr<File> file);

 private:
  void SendHeartbeats();
  void Renew();

  const Options& options_;
  Executor& executor_;
  const std::string& client_name_;
  NameNode& name_node_;

  Mutex mu_;
  std::vector<std::weak_ptr<File>> files_ GUARDED_BY(mu_);  // While there are any, heartbeats are due.
  bool renewing_ GUARDED_BY(mu_) = false;
};

}  // namespace kasatka::hdfs
