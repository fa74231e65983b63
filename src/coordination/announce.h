#pragma once

#include <string>

#include "coordination/coordination.h"
#include "model/server_name.h"

namespace kasatka {

// HBase's znodes, under `parent`. The master serves hbase:meta.
Status AnnounceMaster(Coordination& coordination, const std::string& parent, const ServerName& master,
                      const std::string& cluster_id);
Status AnnounceRegionServer(Coordination& coordination, const std::string& parent, const ServerName& server);

}  // namespace kasatka
