#include "coordination/announce.h"

#include "proto/cluster.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

// HBase puts the name of the writer first. Some clients refuse an empty one.
std::string ZnodeData(const ServerName& writer, const Message& message) {
  const std::string metadata = writer.ToString();
  return "\xFF" + ToBigEndian(static_cast<uint32_t>(metadata.size())) + metadata + WithMagic(message);
}

}  // namespace

Status AnnounceMaster(Coordination& coordination, const std::string& parent, const ServerName& master,
                      const std::string& cluster_id) {
  pb::ClusterId id;
  id.set_cluster_id(cluster_id);
  RETURN_IF_ERROR(coordination.Publish(parent + "/hbaseid", ZnodeData(master, id)));

  pb::MetaRegionServer meta;
  ToProto(master, meta.mutable_server());
  meta.set_rpc_version(0);
  meta.set_state(pb::RegionState::OPEN);
  RETURN_IF_ERROR(coordination.Publish(parent + "/meta-region-server", ZnodeData(master, meta)));

  pb::Master active;
  ToProto(master, active.mutable_master());
  active.set_rpc_version(0);
  return coordination.Publish(parent + "/master", ZnodeData(master, active));
}

Status AnnounceRegionServer(Coordination& coordination, const std::string& parent, const ServerName& server) {
  return coordination.Publish(parent + "/rs/" + server.ToString(), ZnodeData(server, pb::EmptyMsg()));
}

}  // namespace kasatka
