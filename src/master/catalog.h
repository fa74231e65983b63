#pragma once

#include <memory>
#include <string>

#include "master/catalog_state.h"
#include "regionserver/region_server.h"

namespace kasatka {

// The one durable record of tables and their regions. It is kept in a region of its own, with its own log, and whole
// in memory. Safe for any number of threads, as long as one at a time changes a given table.
class Catalog {
 public:
  Catalog(const Runtime& runtime, const ServerName& master);

  // Fences the master that had it, and replays its log. Makes it if the root directory has no tables.
  Status Open();
  Status Stop() { return host_.Stop(); }

  std::shared_ptr<const CatalogState> State() const;
  const std::string& cluster_id() const { return cluster_id_; }
  Staging& staging() { return host_.staging(); }

  // Each is atomic, and durable on return.
  Status Put(const TableEntry& table);
  Status Erase(const TableName& name);

 private:
  using Rows = std::map<std::string, std::string>;

  Status CreateIfMissing();
  Status Load();
  Status Replace(const TableName& name, const TableEntry* table);
  Status Write(const Rows& before, const Rows& after);

  RegionServer host_;
  std::shared_ptr<HostedRegion> region_;
  std::string cluster_id_;

  mutable Mutex mu_;
  std::shared_ptr<const CatalogState> state_ GUARDED_BY(mu_);
};

}  // namespace kasatka
