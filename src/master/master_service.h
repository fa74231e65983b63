#pragma once

#include "master/master.h"
#include "model/cluster_view.h"
#include "rpc/service.h"

namespace kasatka {

namespace pb {
class ServerLoad;
}

// What a cluster's status has that the master does not keep.
struct ClusterFacts {
  ClusterViewSource view;
  uint16_t web_port = 0;  // The master's, if it has one.
  // As Monitor::Describe, of a region server. It may wait briefly, and sets nothing if that does not answer.
  std::function<void(const ServerName&, pb::ServerLoad&)> describe_server;
};

// The master must outlive each of these.

// HBase's MasterService: tables and the cluster.
Service MakeMasterService(Master& master, const ClusterFacts& facts);

// The AdminService of a master that hosts only hbase:meta. As in HBase, it still describes any region.
Service MakeMasterAdminService(Master& master, Service of_meta);

// What a cluster's region servers ask of it, through RemoteMaster.
Service MakeMasterControlService(Master& master);

}  // namespace kasatka
