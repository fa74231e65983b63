#pragma once

#include <memory>

#include "master/catalog.h"
#include "region/contents.h"

namespace kasatka {

const TableSchema& MetaSchema();

// The catalog as the table hbase:meta, where clients look up regions. Safe for any number of threads.
class MetaView {
 public:
  explicit MetaView(const Catalog& catalog) : catalog_(catalog) {}

  // As the catalog now is. After a change it is built again, which would block.
  StatusOr<std::shared_ptr<RegionContents>> Contents(Blocking blocking);

 private:
  std::shared_ptr<RegionContents> ContentsIfBuiltFrom(const std::shared_ptr<const CatalogState>& state);

  const Catalog& catalog_;

  Mutex build_mu_;  // Taken first.
  Mutex mu_;
  std::shared_ptr<const CatalogState> built_from_ GUARDED_BY(mu_);
  std::shared_ptr<RegionContents> contents_ GUARDED_BY(mu_);
};

}  // namespace kasatka
