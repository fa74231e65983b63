#pragma once

#include <memory>
#include <string>

#include "fs/file_system.h"

namespace kasatka::hdfs {

struct Client;

// A log waits for every DataNode at each append, and takes no more once one has failed. A plain file keeps packets in
// flight, and goes on while half of a block's DataNodes are left.
enum class FileKind : bool { kPlain, kLog };

// Replaces a file that exists.
StatusOr<std::unique_ptr<LogFile>> CreateFile(Client& client, const std::string& path, FileKind kind);

}  // namespace kasatka::hdfs
