#pragma once

#include <atomic>
#include <memory>
#include <set>

#include "regionserver/region_server.h"
#include "rpc/service.h"

namespace kasatka {

namespace client {
class Cluster;
}

class EditCourier;

// Takes what HBase replicates to this cluster. A source sends each batch to any server, which applies the edits of its
// own regions and forwards the rest. Safe for any number of threads.
class ReplicationSink {
 public:
  struct Options {
    RegionServer& server;
    const RpcServer& rpc;
    const Config& config;
    // These wait for other servers. If the workers for writes did, two servers could each wait for the other's.
    Executor& couriers;
  };

  static StatusOr<std::unique_ptr<ReplicationSink>> Open(const Options& options);
  ~ReplicationSink();

  // To AdminService. The server's threads must have stopped before this is destroyed.
  void AddCalls(Service& service);
  // Gives up forwarding, so that they can.
  void Stop() { *stopping_ = true; }

 private:
  explicit ReplicationSink(const Options& options);

  Status TakeBatch(Call& call);
  Status TakeForwarded(Call& call);
  Status ApplyOrHandOver(const TableName& table, const std::vector<Cells>& edits, EditCourier& courier);
  Status Apply(std::string_view region, const std::vector<Cells>& edits);
  void Answer(Reply reply, const Status& outcome);
  void WarnOfDroppedMarkers(const TableOptions& table);

  const Options options_;
  const std::shared_ptr<std::atomic<bool>> stopping_ = std::make_shared<std::atomic<bool>>(false);
  std::unique_ptr<client::Cluster> cluster_;

  Mutex mu_;
  std::set<TableName> warned_of_ GUARDED_BY(mu_);
  std::string last_refusal_ GUARDED_BY(mu_);
};

}  // namespace kasatka
