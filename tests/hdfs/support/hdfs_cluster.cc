#include "support/hdfs_cluster.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace kasatka {
namespace {

std::string LocalContents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return bytes.str();
}

}  // namespace

HdfsCluster& HdfsCluster::Get() {
  static HdfsCluster cluster;
  return cluster;
}

HdfsCluster::HdfsCluster()
    : name_nodes_({"java", "NameNodes", folder_.path() + "/names"}),
      config_{{"dfs.nameservices", "ns"},
              {"dfs.ha.namenodes.ns", "a,b"},
              {"dfs.namenode.rpc-address.ns.a", "localhost:" + Ask("standby")},
              {"dfs.namenode.rpc-address.ns.b", "localhost:" + Ask("active")},
              {"dfs.block.access.token.enable", "true"},
              {"dfs.blocksize", "1m"},
              {"dfs.replication", "3"},
              {"dfs.client.socket-timeout", "3000"}} {
  StartMissingDataNodes();
}

std::string HdfsCluster::FolderOf(size_t node) const { return fmt::format("{}/{}", folder_.path(), node); }

void HdfsCluster::StartMissingDataNodes(const std::string& address) {
  std::vector<const PeerProcess*> starting;
  for (size_t node = 0; node < data_nodes_.size(); ++node) {
    if (data_nodes_[node]) continue;
    std::vector<std::string> arguments{"datanode", FolderOf(node), Ask("active"), "dfs.datanode.address=" + address};
    for (const auto& [key, value] : config_) arguments.push_back(fmt::format("{}={}", key, value));
    starting.push_back(&data_nodes_[node].emplace(arguments));
  }
  for (const PeerProcess* process : starting) process->ReadAfter("ready");
}

std::string HdfsCluster::Ask(const std::string& command) {
  name_nodes_.WriteLine(command);
  return name_nodes_.ReadAfter("answer ");
}

void HdfsCluster::Put(const std::string& path, const std::string& bytes, const std::string& settings) {
  const std::string local = folder_.path() + "/put";
  std::ofstream(local) << bytes;
  Ask(fmt::format("put {} {} {}", path, settings, local));
}

std::string HdfsCluster::Contents(const std::string& path) {
  return LocalContents(Ask(fmt::format("get {} {}/get", path, folder_.path())));
}

HdfsCluster::Replica HdfsCluster::FirstReplica(const std::string& path) {
  std::string uuid;
  std::string address;
  std::string block;
  std::istringstream(Ask("first-replica " + path)) >> uuid >> address >> block;
  for (size_t node = 0; node < data_nodes_.size(); ++node) {
    if (!LocalContents(FolderOf(node) + "/data1/current/VERSION").contains(uuid)) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(FolderOf(node))) {
      if (entry.path().filename() == block) return {node, address, entry.path()};
    }
  }
  throw std::runtime_error("no DataNode has " + block);
}

}  // namespace kasatka
