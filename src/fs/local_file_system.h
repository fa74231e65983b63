#pragma once

#include <memory>
#include <string>

#include "base/executor.h"
#include "fs/file_system.h"

namespace kasatka {

// A directory of the local disk, made if missing and locked against other processes until the result is destroyed.
// What it creates is private to its owner. `freer` gives back the space of large files, and must stop first.
StatusOr<std::unique_ptr<FileSystem>> LockLocalDirectory(const std::string& root, Executor& freer);

// The same for a directory that several processes share. It keeps out only one that would lock it.
StatusOr<std::unique_ptr<FileSystem>> ShareLocalDirectory(const std::string& root, Executor& freer);

}  // namespace kasatka
