#pragma once

#include <memory>

#include "base/thread_pool.h"
#include "coordination/discovery.h"
#include "master/local_database.h"
#include "net/tcp_server.h"
#include "rpc/server.h"

namespace kasatka {

// A master, a region server and the discovery endpoint, wired together in one process.
class Standalone {
 public:
  struct Options {
    Settings settings;
    std::string data;
    std::string bind;
    ServerName advertised;
    int64_t memory_bytes = 0;
  };

  explicit Standalone(Options options);
  ~Standalone() { StopThreads(); }

  Status Start();
  // Answers the calls that it has taken, and flushes everything.
  Status Stop();

 private:
  Status Listen();
  Status OfferServices();
  void StopThreads();

  Options options_;
  Random random_{Random::FreshSeed()};
  TcpServer network_;  // Before all that may hold a connection.

  ThreadPool read_workers_;
  ThreadPool write_workers_;
  ThreadPool admin_workers_;
  ThreadPool log_writers_;
  ThreadPool flushers_;
  ThreadPool compactors_;
  ThreadPool splitter_;
  ThreadPool chores_;
  ThreadPool freer_;

  std::unique_ptr<FileSystem> fs_;
  LocalDatabase database_;
  RpcServer rpc_;
  ZnodeTree znodes_;
  DiscoveryEndpoint discovery_;
};

}  // namespace kasatka
