#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "coordination/znode_tree.h"
#include "net/connection.h"

namespace kasatka {

// Answers the read-only part of ZooKeeper's client protocol, which is where HBase's clients start.
class DiscoveryEndpoint {
 public:
  explicit DiscoveryEndpoint(const ZnodeTree& tree);

  std::unique_ptr<Protocol> NewConversation(Connection& connection);

 private:
  class Conversation;

  const ZnodeTree& tree_;
  const int64_t first_session_;  // Those of earlier runs have expired, so that their clients read the znodes again.
  std::atomic<int64_t> next_session_;
};

}  // namespace kasatka
