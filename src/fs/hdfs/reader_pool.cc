#include "fs/hdfs/reader_pool.h"

namespace kasatka::hdfs {
namespace {

constexpr size_t kMaxIdle = 128;
constexpr Milliseconds kIdleLife{
    1'500};  // Up to twice this, which is less than the 4 s after which a DataNode hangs up.

}  // namespace

Status ReaderPool::Read(const wire::DatanodeInfo& node, const BlockRead& read) {
  Idle idle = Take(node.id().datanode_uuid(), read);
  Status status = idle.reader != nullptr ? idle.reader->Read(read) : Status(Code::kUnavailable);
  if (status.code() == Code::kUnavailable) {  // One that was kept may only have been idle too long.
    idle = {node.id().datanode_uuid(), std::make_unique<BlockReader>(options_, clock_, client_name_)};
    status = nodes_.Connect(node, idle.reader->socket());
    if (status.ok()) status = idle.reader->Read(read);
  }
  if (status.ok()) Keep(std::move(idle));
  if (status.code() == Code::kUnavailable || status.code() == Code::kTimedOut) nodes_.Suspect(node, status);
  return status;
}

ReaderPool::Idle ReaderPool::Take(const std::string& node, const BlockRead& read) {
  const MutexLock lock(mu_);
  auto best = idle_.end();
  for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
    const bool continues = idle->reader->Continues(read);
    if ((continues || !idle->reader->streaming()) && idle->node == node) {
      best = idle;
      if (continues) break;
    }
  }
  if (best == idle_.end()) return {};
  Idle taken = std::move(*best);
  idle_.erase(best);
  return taken;
}

void ReaderPool::Keep(Idle idle) {
  idle.since = clock_.Now();
  const MutexLock lock(mu_);
  if (idle_.size() == kMaxIdle) idle_.erase(idle_.begin());
  idle_.push_back(std::move(idle));
  if (!std::exchange(closing_is_due_, true)) executor_.PostAfter(kIdleLife, [this] { CloseOld(); });
}

void ReaderPool::CloseOld() {
  const Instant limit = clock_.Now() - kIdleLife;
  const MutexLock lock(mu_);
  std::erase_if(idle_, [&](const Idle& idle) { return idle.since <= limit; });
  closing_is_due_ = !idle_.empty();
  if (closing_is_due_) executor_.PostAfter(kIdleLife, [this] { CloseOld(); });
}

}  // namespace kasatka::hdfs
