#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fs/file_system.h"

namespace kasatka {

StatusOr<std::string> ReadFile(FileSystem& fs, const std::string& path);

// A missing directory holds nothing.
StatusOr<std::vector<std::string>> ListIfExists(FileSystem& fs, const std::string& path);
// Likewise, without the names that begin with a dot.
StatusOr<std::vector<std::string>> ListVisible(FileSystem& fs, const std::string& path);

// Syncs the bytes, but not the name.
Status WriteFile(FileSystem& fs, const std::string& path, std::string_view bytes);

// Likewise.
Status CopyFile(const ReadableFile& from, FileSystem& fs, const std::string& to);

// RevokeWriter for a disk with no leases: the writer is left with a file that has no name.
Status ReplaceWithCopy(FileSystem& fs, const std::string& path, const std::string& scratch);

// Each of these is durable on return.
Status MakeDirectories(FileSystem& fs, const std::string& path);
Status CommitRename(FileSystem& fs, const std::string& from, const std::string& to);

// Whoever removed it may have died before that was durable. Its parents may be gone too.
Status MakeAbsenceDurable(FileSystem& fs, const std::string& path);

}  // namespace kasatka
