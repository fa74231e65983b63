#include "coordination/znodes.h"

#include "base/byte_reader.h"
#include "proto/cluster.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

constexpr std::string_view kMark = "\xFF";

// HBase puts the name of the writer first. Some clients refuse an empty one.
std::string Encode(const ServerName& writer, const Message& message) {
  const std::string metadata = writer.ToString();
  return std::string(kMark) + ToBigEndian(static_cast<uint32_t>(metadata.size())) + metadata + WithMagic(message);
}

bool Decode(std::string_view data, Message& message) {
  ByteReader in(data);
  if (in.Bytes(kMark.size()) != kMark) return false;
  in.Bytes(in.BigEndian<uint32_t>());
  return in.ok() && ParseWithMagic(in.rest(), message);
}

}  // namespace

std::string Znodes::MasterData(const ServerName& master, uint16_t web_port) {
  pb::Master message;
  ToProto(master, message.mutable_master());
  message.set_rpc_version(0);
  if (web_port > 0) message.set_info_port(web_port);
  return Encode(master, message);
}

std::string Znodes::RegionServerData(const ServerName& server, uint16_t web_port) {
  pb::RegionServerInfo message;
  message.set_infoport(web_port > 0 ? web_port : -1);
  return Encode(server, message);
}

// With no writer's name, so that it stays the same from one master to the next.
std::string Znodes::TableData(TableState state) {
  pb::TableState message;
  message.set_state(static_cast<pb::TableState::State>(state));
  return WithMagic(message);
}

std::optional<ServerName> Znodes::ParseMaster(std::string_view data) {
  pb::Master message;
  return Decode(data, message) ? std::optional(FromProto(message.master())) : std::nullopt;
}

std::string Znodes::ParseClusterId(std::string_view data) {
  pb::ClusterId message;
  return Decode(data, message) ? message.cluster_id() : "";
}

Status Znodes::PublishCatalog(Coordination& coordination, const ServerName& master,
                              const std::string& cluster_id) const {
  pb::ClusterId id;
  id.set_cluster_id(cluster_id);
  RETURN_IF_ERROR(coordination.Publish(ClusterId(), Encode(master, id)));

  pb::MetaRegionServer meta;
  ToProto(master, meta.mutable_server());
  meta.set_rpc_version(0);
  meta.set_state(pb::RegionState::OPEN);
  return coordination.Publish(MetaServer(), Encode(master, meta));
}

}  // namespace kasatka
