#pragma once

#include <string>

#include "cli/node.h"

namespace kasatka {

// The kinds of server. Each runs on the main thread until the process is told to stop.

// A master, a region server and the discovery endpoint in one process, on a folder of the local disk.
Status RunStandalone(const Node::Options& options, const std::string& directory);

Status RunMaster(const Node::Options& options);
Status RunRegionServer(const Node::Options& options);

}  // namespace kasatka
