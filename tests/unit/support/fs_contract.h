#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <ostream>
#include <string>

#include "fs/file_system.h"
#include "support/manual_executor.h"
#include "support/temp_directory.h"

namespace kasatka {

struct FileSystemKind {
  friend std::ostream& operator<<(std::ostream& out, const FileSystemKind& kind) { return out << kind.name; }

  std::string name;
  // Makes an empty one. The folder's path is that of no other test.
  std::function<std::unique_ptr<FileSystem>(const std::string& folder, Executor& executor)> open;
};

// What every FileSystem must do.
class FileSystemTest : public testing::TestWithParam<FileSystemKind> {
 protected:
  TempDirectory root_;
  ManualExecutor executor_;
  std::unique_ptr<FileSystem> fs_ = GetParam().open(root_.path(), executor_);
};

}  // namespace kasatka
