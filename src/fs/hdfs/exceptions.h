#pragma once

#include "base/status.h"
#include "fs/hdfs/wire.h"

namespace kasatka::hdfs {

// What a NameNode's answer means, and where the call could fare better within seconds.
struct Verdict {
  enum class Retry : uint8_t { kNowhere, kHere, kElsewhere };

  Status status;
  Retry retry = Retry::kNowhere;
};

// A directory that is not empty gives kConstraint.
Verdict VerdictOf(const wire::RpcResponseHeader& outcome);

// Refuses erasure coding and encryption zones.
Status CheckSupported(const wire::HdfsFileStatus& file);

}  // namespace kasatka::hdfs
