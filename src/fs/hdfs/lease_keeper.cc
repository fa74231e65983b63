#include "fs/hdfs/lease_keeper.h"

namespace kasatka::hdfs {

void LeaseKeeper::Keep(std::weak_ptr<File> file) {
  const MutexLock lock(mu_);
  if (files_.empty()) executor_.PostAfter(options_.heartbeat_period, [this] { SendHeartbeats(); });
  files_.push_back(std::move(file));
}

void LeaseKeeper::SendHeartbeats() {
  const MutexLock lock(mu_);
  {
    const std::vector<std::weak_ptr<File>> files = files_;
    const MutexUnlock unlock(mu_);
    for (const std::weak_ptr<File>& kept : files) {
      if (const std::shared_ptr<File> file = kept.lock()) file->Tend();
    }
  }
  std::erase_if(files_, [](const std::weak_ptr<File>& file) { return file.expired(); });
  if (files_.empty()) return;
  executor_.PostAfter(options_.heartbeat_period, [this] { SendHeartbeats(); });
  // Apart, so that a NameNode that hangs holds up no heartbeat.
  if (!std::exchange(renewing_, true)) executor_.Post([this] { Renew(); });
}

// A lease lasts for many periods, so a failure can wait for the next.
void LeaseKeeper::Renew() {
  wire::RenewLeaseRequest request;
  request.set_client_name(client_name_);
  std::ignore = name_node_.Call("renewLease", request);
  const MutexLock lock(mu_);
  renewing_ = false;
}

}  // namespace kasatka::hdfs
