#pragma once

#include "master/master.h"
#include "model/cluster_view.h"
#include "rpc/service.h"

namespace kasatka {

// The master must outlive each of these.

// HBase's MasterService: tables and the cluster.
Service MakeMasterService(Master& master, const ClusterViewSource& cluster);

// What a cluster's region servers ask of it, through RemoteMaster.
Service MakeMasterControlService(Master& master);

}  // namespace kasatka
