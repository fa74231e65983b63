#include "fs/hdfs/file_writer.h"

#include <atomic>
#include <optional>

#include "fs/hdfs/backoff.h"
#include "fs/hdfs/block_writer.h"
#include "fs/hdfs/client.h"

namespace kasatka::hdfs {
namespace {

constexpr int kMaxPlacements = 4;
constexpr Milliseconds kCompletePatience{8'000};
constexpr Milliseconds kLongestCompletePause{100};

// Lease recovery cuts a block to its shortest replica. So once a DataNode has failed, what the others take is safe only
// when the NameNode has been told the block's length, and a log may acknowledge none of it.
class OpenFile final : public LeaseKeeper::File {
 public:
  OpenFile(Client& client, std::string path, uint64_t id, FileKind kind)
      : client_(client), path_(std::move(path)), id_(id), kind_(kind) {}

  Status Write(std::string_view bytes, bool sync) {
    const MutexLock lock(mu_);
    idle_.store(false, std::memory_order_relaxed);
    RETURN_IF_ERROR(failure_);
    Status status = Send(bytes, sync);
    if (status.ok() && kind_ == FileKind::kLog && block_) status = AwaitEveryReplica();
    if (!status.ok()) failure_ = InContext(status);
    return failure_;
  }

  Status Finish() {
    const MutexLock lock(mu_);
    Status status = block_ ? InContext(EndBlock()) : failure_;
    if (status.ok()) status = InContext(Complete());
    if (!status.ok()) client_.recovery.RunInBackground(PathOfId(id_));
    failure_ = InContext(Error(Code::kIoError, "it is closed"));
    return status;
  }

  // The NameNode adds no replica to a block that is open, so a log that lacks some moves on once it can have more.
  void Tend() override {
    const bool idle = idle_.exchange(true, std::memory_order_relaxed);
    const bool could_have_more = log_lacks_replicas_ && client_.data_nodes.OneCameBackLately();
    if (!idle && !could_have_more) return;
    const MutexLock lock(mu_);
    if (idle && block_) block_->Send({}, /*sync=*/false);
    if (could_have_more && failure_.ok()) {
      failure_ = InContext(Error(Code::kUnavailable, "it lacks replicas, and a DataNode is back"));
    }
  }

 private:
  Status InContext(const Status& status) const { return status.WithContext("cannot write " + client_.UrlOf(path_)); }

  Status Send(std::string_view bytes, bool sync) REQUIRES(mu_) {
    if (bytes.empty() && sync && block_) block_->Send({}, sync);
    const uint64_t block_bytes = client_.options.block_bytes;
    while (!bytes.empty()) {
      if (block_ && block_->block().num_bytes() == block_bytes) RETURN_IF_ERROR(EndBlock());
      if (!block_) RETURN_IF_ERROR(AddBlock());
      const std::string_view part = bytes.substr(0, block_bytes - block_->block().num_bytes());
      bytes.remove_prefix(part.size());
      block_->Send(part, sync && bytes.empty());
      RETURN_IF_ERROR(block_->CheckEnoughAreLeft());
    }
    return {};
  }

  Status AwaitEveryReplica() REQUIRES(mu_) {
    block_->AwaitAll();
    RETURN_IF_ERROR(block_->loss());
    if (std::exchange(known_to_hold_bytes_, true)) return {};
    // Or a NameNode that has restarted, and not yet heard from these DataNodes, would recover the block by dropping it.
    wire::FsyncRequest request;
    request.set_src(path_);
    request.set_client(client_.name);
    request.set_last_block_length(static_cast<int64_t>(block_->block().num_bytes()));
    request.set_file_id(id_);
    return client_.name_node.Call("fsync", request);
  }

  // If only suspects are left, those that failed before this call get another chance.
  Status AddBlock() REQUIRES(mu_) {
    const Instant began = client_.clock.Now();
    Instant avoid_since = Instant::min();
    Status status;
    for (int placements = 0; placements < kMaxPlacements; ++placements) {
      const std::vector<wire::DatanodeInfo> avoided = client_.data_nodes.SuspectsSince(avoid_since);
      const StatusOr<wire::LocatedBlock> placed = Place(avoided);
      if (placed.status().code() == Code::kUnavailable && !avoided.empty() && avoid_since != began) {
        avoid_since = began;
        continue;
      }
      RETURN_IF_ERROR(placed.status());
      // A plain file can be written again. A log would only be recovered from the same survivor, and far more slowly.
      const size_t min_replicas = kind_ == FileKind::kLog ? 1 : std::max(1, (placed->locs_size() + 1) / 2);
      block_.emplace(client_.options, client_.clock, client_.data_nodes).Open(*placed, client_.name, min_replicas);
      known_to_hold_bytes_ = false;
      log_lacks_replicas_ = kind_ == FileKind::kLog && placed->locs_size() < client_.options.replication;
      status = block_->loss();
      if (status.ok()) break;
      block_.reset();
      RETURN_IF_ERROR(Abandon(placed->b()));
    }
    return status;
  }

  StatusOr<wire::LocatedBlock> Place(const std::vector<wire::DatanodeInfo>& avoided) REQUIRES(mu_) {
    wire::AddBlockRequest request;
    request.set_src(path_);
    request.set_client_name(client_.name);
    if (ended_) *request.mutable_previous() = *ended_;
    request.mutable_exclude_nodes()->Add(avoided.begin(), avoided.end());
    request.set_file_id(id_);
    wire::AddBlockResponse response;
    RETURN_IF_ERROR(client_.name_node.Call("addBlock", request, &response));
    return std::move(*response.mutable_block());
  }

  Status Abandon(const wire::ExtendedBlock& block) {
    wire::AbandonBlockRequest request;
    *request.mutable_b() = block;
    request.set_src(path_);
    request.set_holder(client_.name);
    request.set_file_id(id_);
    return client_.name_node.Call("abandonBlock", request);
  }

  Status EndBlock() REQUIRES(mu_) {
    Status status = block_->End();
    ended_ = block_->block();
    block_.reset();
    return status;
  }

  Status Complete() REQUIRES(mu_) {
    wire::CompleteRequest request;
    request.set_src(path_);
    request.set_client_name(client_.name);
    if (ended_) *request.mutable_last() = *ended_;
    request.set_file_id(id_);
    Backoff backoff(client_.clock, kCompletePatience, kLongestCompletePause);
    do {
      wire::CompleteResponse response;
      RETURN_IF_ERROR(client_.name_node.Call("complete", request, &response));
      if (response.result()) return {};
    } while (backoff.Pause());
    return Error(Code::kUnavailable, "too few DataNodes have reported its blocks to the NameNode");
  }

  Client& client_;
  const std::string path_;
  const uint64_t id_;
  const FileKind kind_;
  std::atomic<bool> idle_ = false;
  std::atomic<bool> log_lacks_replicas_ = false;

  Mutex mu_;  // Against heartbeats.
  std::optional<BlockWriter> block_ GUARDED_BY(mu_);
  bool known_to_hold_bytes_ GUARDED_BY(mu_) = false;
  std::optional<wire::ExtendedBlock> ended_ GUARDED_BY(mu_);  // The block before.
  Status failure_ GUARDED_BY(mu_);
};

// The file's owner shares it with the heartbeats.
class FileWriter final : public LogFile {
 public:
  explicit FileWriter(std::shared_ptr<OpenFile> file) : file_(std::move(file)) {}

  Status Append(std::string_view bytes) override { return file_->Write(bytes, /*sync=*/false); }
  Status AppendAndSync(std::string_view bytes) override { return file_->Write(bytes, /*sync=*/true); }
  Status Sync() override { return AppendAndSync({}); }
  Status Finish() override { return file_->Finish(); }

 private:
  const std::shared_ptr<OpenFile> file_;
};

}  // namespace

StatusOr<std::unique_ptr<LogFile>> CreateFile(Client& client, const std::string& path, FileKind kind) {
  wire::CreateRequest request;
  request.set_src(path);
  request.mutable_masked()->set_perm(0666 & ~client.options.umask);
  request.set_client_name(client.name);
  request.set_create_flag(wire::CREATE | wire::OVERWRITE);
  request.set_create_parent(false);
  request.set_replication(client.options.replication);
  request.set_block_size(client.options.block_bytes);
  wire::CreateResponse response;
  Status status = client.name_node.Call("create", request, &response);
  if (status.ok()) status = CheckSupported(response.fs());
  if (!status.ok()) return status.WithContext("cannot create " + client.UrlOf(path));

  auto file = std::make_shared<OpenFile>(client, path, response.fs().file_id(), kind);
  client.leases.Keep(file);
  return std::make_unique<FileWriter>(std::move(file));
}

}  // namespace kasatka::hdfs
