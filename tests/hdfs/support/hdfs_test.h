#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>

#include "base/bytes.h"
#include "base/settings.h"
#include "base/thread_pool.h"
#include "fs/files.h"
#include "fs/root.h"
#include "support/assertions.h"
#include "support/hdfs_cluster.h"

namespace kasatka {

inline bool Eventually(const std::function<bool()>& holds) {
  Clock& clock = SystemClock();
  for (const Instant deadline = clock.Now() + std::chrono::seconds(60); !holds(); clock.Sleep(Milliseconds(20))) {
    if (clock.Now() > deadline) return false;
  }
  return true;
}

// Gives each test a root directory of its own.
class HdfsTest : public testing::Test {
 protected:
  ~HdfsTest() override {
    executor_.Stop();
    cluster_.StartMissingDataNodes();
  }

  // Another client, as in another process.
  StatusOr<FileSystem*> Open(const std::string& url, Config config = {}, Executor* executor = nullptr) {
    config.insert(cluster_.config().begin(), cluster_.config().end());
    ASSIGN_OR_RETURN(auto fs, OpenSharedRoot(url, config, SystemClock(), random_, executor ? *executor : executor_));
    return clients_.emplace_back(std::move(fs)).get();
  }
  FileSystem& NewClient(const Config& config = {}) { return *Must(Open("hdfs://ns" + root_, config)); }

  std::string RandomBytes(size_t count) {
    std::string bytes;
    while (bytes.size() < count) bytes += ToBigEndian(random_.Next());
    return bytes.substr(0, count);
  }

  // Returns the bytes once the NameNode knows of all three replicas.
  std::string WriteReplicated(const std::string& name, size_t count) {
    std::string bytes = RandomBytes(count);
    EXPECT_OK(WriteFile(fs_, name, bytes));
    EXPECT_TRUE(Eventually([&] { return cluster_.Ask("replicas " + Full(name)) == "3"; }));
    return bytes;
  }

  static StatusOr<std::string> ReadAt(const ReadableFile& file, uint64_t offset, size_t count) {
    std::string bytes(count, '\0');
    RETURN_IF_ERROR(file.Read(offset, bytes, Blocking::kAllowed));
    return bytes;
  }

  std::string Full(const std::string& name) const { return JoinPath(root_, name); }

  HdfsCluster& cluster_ = HdfsCluster::Get();
  Random random_{Random::FreshSeed()};
  ThreadPool executor_{"hdfs", 2};
  const std::string root_ = "/" + random_.HexId();
  std::vector<std::unique_ptr<FileSystem>> clients_;
  FileSystem& fs_ = NewClient();
};

}  // namespace kasatka
