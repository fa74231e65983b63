#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "fs/file_system.h"

namespace kasatka {

// A duty that a disk only pretends to do, to show that the simulation would notice.
enum class Sabotage : uint8_t { kNone, kLogSync, kDirectorySync, kFencing };

// The shared disk as one process sees it. `before` is asked ahead of every call, and its error is the call's.
std::unique_ptr<FileSystem> NewProcessDisk(FileSystem& disk, Sabotage sabotage,
                                           std::function<Status(std::string_view call, std::string_view path)> before);

}  // namespace kasatka
