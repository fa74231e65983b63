#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/check.h"

namespace kasatka {

// A new directory on the real disk, removed with all that is in it.
class TempDirectory {
 public:
  TempDirectory() { KASATKA_CHECK(mkdtemp(path_.data()) != nullptr); }
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = testing::TempDir() + "kasatka-XXXXXX";
};

}  // namespace kasatka
