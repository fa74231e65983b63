#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/random.h"
#include "fs/file_system.h"

namespace kasatka {

// Writes a file of the root directory whole, for servers that have no directory yet. Several may do so at once.
Status PublishUnstaged(FileSystem& fs, Random& random, const std::string& name, std::string_view bytes);

// A server's own directory for unfinished files. Every commit or removal is a rename out of or into it, so each is
// atomic, and all fail once the server has been fenced. Safe for any number of threads.
class Staging {
 public:
  Staging(FileSystem& fs, Random& random, std::string directory)
      : fs_(fs), random_(random), directory_(std::move(directory)) {}

  std::string NewPath() { return JoinPath(directory_, random_.HexId()); }

  // Writes or replaces a whole file. Durable on return.
  Status Publish(const std::string& path, std::string_view bytes);

  // Removes a file or a directory at one stroke. Succeeds if it is missing.
  Status Discard(const std::string& path);

  // Makes a directory at one stroke: `fill` writes into the path that it is given. Replaces one that exists.
  Status PublishDirectory(const std::string& path, const std::function<Status(const std::string&)>& fill);

  Status CheckNotFenced() { return fs_.List(directory_).status(); }

  FileSystem& fs() { return fs_; }

 private:
  FileSystem& fs_;
  Random& random_;
  const std::string directory_;
};

}  // namespace kasatka
