#pragma once

#include <memory>
#include <string>

#include "model/region_info.h"
#include "model/schema.h"
#include "tools/migration/findings.h"
#include "tools/migration/root.h"

namespace kasatka::migration {

// Looks for all that HBase would replay or finish at its next start. We read none of it, so any is an obstacle.
class HBaseLogs {
 public:
  static constexpr std::string_view kFolderKey = "hbase.wal.dir";

  // They are in the root directory, unless `config` has hbase.wal.dir.
  static StatusOr<HBaseLogs> Find(const Root& root, const Config& config);

  // The region servers' logs, and the master's procedures.
  void CheckServers(Findings& findings) const;
  // What the splitting of logs has left for it. Safe for any number of threads.
  Status CheckRegion(const RegionInfo& region, const TableSchema& schema, Findings& findings) const;
  // That HBase has closed the region since it gave out this sequence id. Safe for any number of threads.
  Status CheckClosedAfter(const RegionInfo& region, int64_t sequence_id, Findings& findings) const;

  // It changes whenever HBase runs.
  StatusOr<std::vector<std::string>> Fingerprint() const;

 private:
  explicit HBaseLogs(const Root& root) : root_(root) {}

  const Root& logs() const { return elsewhere_ ? *elsewhere_ : root_; }
  Status CheckServerLogs(Findings& findings) const;
  Status CheckProcedures(Findings& findings) const;

  const Root& root_;
  std::unique_ptr<Root> elsewhere_;
  std::unique_ptr<Root> master_data_;
};

}  // namespace kasatka::migration
