#pragma once

#include <memory>

#include "base/settings.h"
#include "base/thread_pool.h"
#include "cli/signposts.h"
#include "net/tcp_server.h"
#include "regionserver/monitor.h"
#include "regionserver/runtime.h"
#include "rpc/server.h"
#include "security/authenticator.h"

namespace kasatka {

// What every kind of server runs on: its threads, its RPC server and its root directory.
class Node {
 public:
  struct Options {
    Config config;
    Settings settings;
    std::string bind;
    ServerName advertised;  // With no start code.
    int64_t memory_bytes = 0;
    std::shared_ptr<Authenticator> authenticator;
  };

  explicit Node(Options options);
  ~Node();

  // One of these first.
  Status LockLocalRoot(const std::string& directory);
  Status OpenSharedRoot();

  Status Listen(Port port, int64_t number, Reception reception);
  Status ListenForRpc(int64_t port);
  // After all other ports. In a container that advertises a port of its host as localhost:PORT, clients inside are sent
  // to that port too, so this opens it on loopback if it can.
  void ListenWhereAdvertised();
  void Offer(std::string_view name, Service service) { rpc_.services[std::string(name)] = std::move(service); }
  // Once all is offered. Adds the registry.
  void Serve(const ClusterViewSource& cluster);

  // In this order, before what they work on is destroyed. The file system can be used after both.
  void StopTakingCalls() { network_.Stop(); }
  void StopThreads();
  // Last, since services hold regions for their scanners and replies may be sent until then.
  void WithdrawServices() { rpc_.services.clear(); }

  const Options& options() const { return options_; }
  const Settings& settings() const { return options_.settings; }
  const Authenticator& authenticator() const { return *options_.authenticator; }
  AccessControl& access() { return rpc_.access; }
  const RpcServer& rpc() const { return rpc_; }
  const Signposts& signposts() const { return signposts_; }
  Executor& gateway_workers() { return gateway_workers_; }
  Executor& admin_workers() { return admin_workers_; }
  Executor& chores() { return chores_; }
  Random& random() { return random_; }
  // Once its ports are open. Zero if it has none.
  uint16_t web_port() const { return static_cast<uint16_t>(signposts_.NumberOf(Port::kWeb)); }
  Monitor::Process process() {
    return {meter_, std::bind_front(&TcpServer::CountConnections, &network_), options_.memory_bytes, web_port()};
  }
  // Once it has a root.
  Runtime runtime() {
    return {*fs_, SystemClock(), random_, log_writers_, flushers_, compactors_, splitter_, chores_, helpers_};
  }

 private:
  Reception RpcReception();

  const Options options_;
  Random random_{Random::FreshSeed()};
  CallMeter meter_{SystemClock(), options_.settings};
  TcpServer network_;  // Before all that may hold a connection.

  ThreadPool gateway_workers_;
  ThreadPool read_workers_;
  ThreadPool write_workers_;
  ThreadPool admin_workers_;
  ThreadPool log_writers_;
  ThreadPool flushers_;
  ThreadPool compactors_;
  ThreadPool splitter_;
  ThreadPool chores_;
  ThreadPool helpers_;
  ThreadPool file_chores_;

  std::unique_ptr<FileSystem> fs_;
  CallQueue reads_;
  CallQueue writes_;
  CallQueue admin_calls_;
  RpcServer rpc_;
  Signposts signposts_{rpc_};
};

}  // namespace kasatka
