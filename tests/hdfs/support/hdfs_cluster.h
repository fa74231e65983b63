#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/config.h"
#include "support/peer_process.h"
#include "support/temp_directory.h"

namespace kasatka {

// The nameservice "ns": two NameNodes in one process, and three DataNodes in one each. All the tests share it, so each
// leaves it whole.
class HdfsCluster {
 public:
  struct Replica {
    size_t node;
    std::string address;
    std::string file;  // On the local disk.
  };

  static HdfsCluster& Get();

  // For clients.
  const Config& config() const { return config_; }

  // NameNodes.java has the commands.
  std::string Ask(const std::string& command);

  // By Hadoop's own client.
  void Put(const std::string& path, const std::string& bytes, const std::string& settings = "");
  std::string Contents(const std::string& path);

  // Of the file's first block: the one that a reader tries first.
  Replica FirstReplica(const std::string& path);

  PeerProcess& data_node(size_t node) { return *data_nodes_.at(node); }
  void Kill(size_t node) { data_nodes_.at(node).reset(); }
  void StartMissingDataNodes(const std::string& address = "127.0.0.1:0");

 private:
  HdfsCluster();

  std::string FolderOf(size_t node) const;

  TempDirectory folder_;
  PeerProcess name_nodes_;
  Config config_;
  std::array<std::optional<PeerProcess>, 3> data_nodes_;
};

}  // namespace kasatka
