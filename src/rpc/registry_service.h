#pragma once

#include "model/cluster_view.h"
#include "rpc/service.h"

namespace kasatka {

// HBase's ClientMetaService, by which clients find the servers without ZooKeeper. Every server has it.
Service MakeRegistryService(const ClusterViewSource& cluster);

}  // namespace kasatka
