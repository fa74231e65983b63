#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fs/file_system.h"
#include "fs/staging.h"

namespace kasatka {

// Makes a dead server's log final, whatever that server does if it was only paused. The directory must have been
// renamed first. Repeatable, and to be repeated after kUnavailable.
Status SealLog(FileSystem& fs, Staging& staging, const std::string& directory);

// Hands `apply` each record of a sealed log, in order. A record may come twice, if a write of it failed.
//
// Damage past what was known to be durable is a torn tail, and ends that segment. Damage before that point, or a
// missing segment, is an error that names the file and offset. Nothing is changed but that the files are synced, so
// that what is about to become visible is durable.
Status ReplayLog(FileSystem& fs, const std::string& directory, const std::function<Status(std::string_view)>& apply);

}  // namespace kasatka
