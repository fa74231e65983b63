#include <absl/cleanup/cleanup.h>
#include <gmock/gmock.h>

#include <fstream>

#include "support/hdfs_test.h"

namespace kasatka {
namespace {

using testing::ElementsAre;

void FlipByte(const std::string& path, std::streamoff offset) {
  std::fstream file(path);
  const int byte = file.seekg(offset).get();
  file.seekp(offset).put(static_cast<char>(byte ^ 1));
}

TEST_F(HdfsTest, CorruptReplicaIsPassedOverAndReported) {
  const std::string bytes = WriteReplicated("file", 100'000);
  const HdfsCluster::Replica replica = cluster_.FirstReplica(Full("file"));
  FlipByte(replica.file, 70'000);
  EXPECT_TRUE(Must(ReadFile(fs_, "file")) == bytes);
  EXPECT_TRUE(Eventually([&] { return cluster_.FirstReplica(Full("file")).node != replica.node; }));
}

TEST_F(HdfsTest, WithNoSoundReplicaOnlyTheDamagedRangeFails) {
  ASSERT_OK(WriteFile(NewClient({{"dfs.replication", "1"}}), "file", std::string(100'000, 'x')));
  FlipByte(cluster_.FirstReplica(Full("file")).file, 70'000);
  const auto file = Must(fs_.Open("file"));
  EXPECT_ERROR(ReadAt(*file, 70'001, 1), Code::kCorruption, "a wrong checksum at offset 69632");
  EXPECT_EQ(Must(ReadAt(*file, 0, 3)), "xxx");
}

TEST_F(HdfsTest, StalledDataNodeIsGivenUpAndAvoided) {
  const std::string bytes = WriteReplicated("file", 1000);
  const Config impatient{{"dfs.client.socket-timeout", "1000"}, {"dfs.datanode.socket.write.timeout", "1500"}};
  FileSystem& writer = NewClient(impatient);
  const auto log = Must(writer.CreateLog("log"));
  ASSERT_OK(log->AppendAndSync("kept"));

  const PeerProcess& stalled = cluster_.data_node(cluster_.FirstReplica(Full("file")).node);
  stalled.Pause();
  const absl::Cleanup resume = [&] { stalled.Resume(); };
  EXPECT_TRUE(Must(ReadFile(NewClient(impatient), "file")) == bytes);
  EXPECT_ERROR(log->AppendAndSync(", and perhaps this"), Code::kUnavailable, "no answer in time");
  EXPECT_ERROR(log->Sync(), Code::kUnavailable, "no answer in time");
  ASSERT_OK(log->Finish());
  EXPECT_THAT(Must(ReadFile(writer, "log")), testing::StartsWith("kept"));
  ASSERT_OK(Must(writer.CreateLog("next"))->AppendAndSync("bytes"));
  EXPECT_EQ(cluster_.Ask("replicas " + Full("next")), "2");
}

TEST_F(HdfsTest, CallWhoseAnswerIsLostInAFailoverIsNotMadeTwice) {
  const std::string standby = cluster_.Ask("standby");
  FileSystem& fs = NewClient({{"dfs.namenode.rpc-address.ns.a", "localhost:" + cluster_.Ask("relay rename2")},
                              {"dfs.namenode.rpc-address.ns.b", "localhost:" + standby}});
  const auto log = Must(fs_.CreateLog("from"));
  ASSERT_OK(log->AppendAndSync("before, "));
  ASSERT_OK(fs.Rename("from", "to"));
  EXPECT_EQ(cluster_.Ask("active"), standby);

  ASSERT_OK(log->AppendAndSync("after"));
  ASSERT_OK(log->Finish());
  EXPECT_THAT(Must(fs_.List("")), ElementsAre("to"));
  EXPECT_EQ(Must(ReadFile(fs, "to")), "before, after");
}

TEST_F(HdfsTest, SafeModeIsUnavailableUntilItEnds) {
  ASSERT_OK(WriteFile(fs_, "file", "bytes"));
  cluster_.Ask("safe-mode ENTER");
  EXPECT_ERROR(Open("hdfs://ns" + root_), Code::kUnavailable, "safe mode");
  EXPECT_ERROR(fs_.Remove("file"), Code::kUnavailable, "safe mode");
  EXPECT_OK(ReadFile(fs_, "file"));
  cluster_.Ask("safe-mode LEAVE");
  EXPECT_OK(fs_.Remove("file"));
}

TEST_F(HdfsTest, RootMayNameANameNodeOrLeaveItToTheDefault) {
  ASSERT_OK(fs_.MakeDirectory("here"));
  const std::string address = "localhost:" + cluster_.Ask("active");
  for (FileSystem* fs :
       {Must(Open("hdfs://" + address + root_ + "/")), Must(Open("hdfs://" + root_, {{"fs.defaultFS", "hdfs://ns"}})),
        Must(Open("hdfs://one" + root_, {{"dfs.namenode.rpc-address.one", address}}))}) {
    EXPECT_THAT(Must(fs->List("")), ElementsAre("here"));
  }
}

TEST_F(HdfsTest, RefusesByName) {
  cluster_.Ask("erasure-code " + Full("coded"));
  EXPECT_ERROR(Open("hdfs://ns" + Full("coded/root")), Code::kUnsupported, "erasure coding");
  EXPECT_ERROR(fs_.Create("coded/file"), Code::kUnsupported, "erasure coding");
  EXPECT_ERROR(fs_.Open("coded/file"), Code::kUnsupported, "erasure coding");

  const std::string key = root_.substr(1);
  cluster_.Ask("key " + key);
  cluster_.Ask(fmt::format("encrypt {} {}", Full("zone"), key));
  EXPECT_ERROR(Open("hdfs://ns" + Full("zone/root")), Code::kUnsupported, "encryption zones");
  EXPECT_ERROR(fs_.Create("zone/file"), Code::kUnsupported, "encryption zones");

  EXPECT_ERROR(Open("hdfs://localhost:" + cluster_.Ask("secured") + root_), Code::kUnsupported, "secured HDFS");
  EXPECT_ERROR(Open("hdfs://ns" + root_, {{"HADOOP_USER_NAME", "stranger"}}), Code::kIoError,
               "Permission denied: user=stranger");
}

}  // namespace
}  // namespace kasatka
