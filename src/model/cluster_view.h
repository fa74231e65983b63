#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/server_name.h"

namespace kasatka {

// Who is in the cluster, as far as one server knows.
struct ClusterView {
  std::string cluster_id;  // Empty until the first master has started.
  std::optional<ServerName> master;
  std::vector<ServerName> backup_masters;
};

// Does not wait. Safe for any number of threads.
using ClusterViewSource = std::function<ClusterView()>;

}  // namespace kasatka
