#include "tools/compare/other_cluster.h"

#include "base/bytes.h"
#include "base/text.h"
#include "model/address.h"

namespace kasatka::compare {
namespace {

Status PointAt(std::string_view cluster_key, Config& config) {
  const size_t znode = cluster_key.find(":/");
  const std::string_view quorum = cluster_key.substr(0, znode);
  const StatusOr<ServerName> last = ParseAddress(quorum.substr(quorum.rfind(',') + 1), 0);
  if (!last.ok()) {
    return Error(Code::kInvalidArgument,
                 "'{}' is neither a ZooKeeper quorum, as in zk1,zk2:2181:/hbase, nor a file that ends in .xml",
                 Printable(cluster_key));
  }
  for (const char* key : {"hbase.client.bootstrap.servers", "hbase.masters", "hbase.master.port"}) config.erase(key);
  config["hbase.zookeeper.quorum"] = quorum;
  config["hbase.zookeeper.property.clientPort"] = std::to_string(last->port);
  config["zookeeper.znode.parent"] = znode == std::string_view::npos ? "/hbase" : cluster_key.substr(znode + 1);
  return {};
}

}  // namespace

StatusOr<client::ClientOptions> OptionsOfOtherCluster(const std::string& name, const Config& own) {
  const bool is_file = name.ends_with(".xml");
  Config config = is_file ? Config() : own;
  RETURN_IF_ERROR((is_file ? ReadConfigFile(name, config) : PointAt(name, config)).WithContext("--against"));
  return client::ClientOptions::From(config);
}

}  // namespace kasatka::compare
