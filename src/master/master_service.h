#pragma once

#include "master/master.h"
#include "rpc/service.h"

namespace kasatka {

// HBase's MasterService: tables and the cluster. The master must outlive it.
Service MakeMasterService(Master& master);

// HBase's ClientMetaService, by which clients find the servers without ZooKeeper.
Service MakeRegistryService(Master& master);

}  // namespace kasatka
