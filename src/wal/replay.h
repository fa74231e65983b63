#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fs/file_system.h"

namespace kasatka {

// Hands `apply` each record of a dead server's log, in order. A record may come twice, if a write of it failed.
//
// Damage past what was known to be durable is a torn tail, and ends that segment. Damage before that point, or a
// missing segment, is an error that names the file and offset. Nothing is changed but that the files are synced, so
// that what is about to become visible is durable.
Status ReplayLog(FileSystem& fs, const std::string& directory, const std::function<Status(std::string_view)>& apply);

}  // namespace kasatka
