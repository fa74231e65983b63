#pragma once

#include <string>

#include "fs/hdfs/data_nodes.h"
#include "fs/hdfs/lease_keeper.h"
#include "fs/hdfs/lease_recovery.h"
#include "fs/hdfs/name_node.h"
#include "fs/hdfs/reader_pool.h"

namespace kasatka::hdfs {

// What the files of one file system share. They may outlive it, but not be used.
struct Client {
  Options options;  // Complete before the first file is opened.
  Clock& clock;
  Random& random;
  Executor& executor;

  const std::string name = "kasatka-" + random.HexId();  // Which holds the lease.
  NameNode name_node{options, clock, random};
  DataNodes data_nodes{options, clock, executor};
  ReaderPool readers{options, clock, executor, name, data_nodes};
  LeaseKeeper leases{options, executor, name, name_node};
  LeaseRecovery recovery{clock, executor, name, name_node};

  std::string UrlOf(std::string_view path) const { return fmt::format("hdfs://{}{}", options.authority, path); }
};

}  // namespace kasatka::hdfs
