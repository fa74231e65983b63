#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/executor.h"
#include "base/mutex.h"
#include "fs/hdfs/options.h"
#include "fs/hdfs/wire.h"

namespace kasatka::hdfs {

// What this client knows of the DataNodes. A NameNode goes on offering a dead one for ten minutes, so those that have
// failed are suspects until they answer a probe. Safe for any number of threads.
class DataNodes {
 public:
  DataNodes(const Options& options, Clock& clock, Executor& executor)
      : options_(options), clock_(clock), executor_(executor) {}

  Status Connect(const wire::DatanodeInfo& node, Socket& socket) const;
  bool IsLocal(const wire::DatanodeInfo& node);

  void Suspect(const wire::DatanodeInfo& node, const Status& failure);
  bool IsSuspect(const wire::DatanodeInfo& node);
  std::vector<wire::DatanodeInfo> SuspectsSince(Instant time);

  // True for a while, since a node answers probes before the NameNode offers it again.
  bool OneCameBackLately();

 private:
  struct Failure {
    wire::DatanodeInfo node;
    Instant time;
    Instant probe_from;
  };

  void Probe();
  bool Answers(const wire::DatanodeInfo& node) const;

  const Options& options_;
  Clock& clock_;
  Executor& executor_;

  Mutex mu_;                                                 // Never held across I/O.
  std::map<std::string, Failure> suspects_ GUARDED_BY(mu_);  // By UUID. While there are any, a probe is due.
  std::map<std::string, bool> is_local_ GUARDED_BY(mu_);     // By address.
  Instant welcome_until_ GUARDED_BY(mu_);
};

// For messages.
std::string NameOf(const wire::DatanodeInfo& node);

}  // namespace kasatka::hdfs
