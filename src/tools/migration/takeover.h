#pragma once

#include <string>

#include "fs/staging.h"
#include "tools/migration/plan.h"
#include "tools/migration/root.h"

namespace kasatka::migration {

// Makes the new root directory. From Begin until Finish has ended it has kMigrationFile, so servers refuse it.
class Takeover {
 public:
  // `source_id` tells one HBase from another.
  Takeover(Root& target, std::string_view source_id);

  // Whether it is empty, or holds a migration from the same source that was cut short. Changes nothing.
  Status Check() const;

  // Of an earlier try, only the store files are kept, in the archive. Those never change, so the source may have.
  StatusOr<Staging> Begin();

  // After Begin. Removes the hard links that an earlier try made, also to files that are no longer wanted.
  Status DropLinks() const;

  // Once all the plan's files are in the archive.
  Status Finish(const Plan& plan);

 private:
  Status CheckKind(RootKind kind) const;
  Status WriteCatalogAndFolders(const Plan& plan);

  Root& target_;
  const std::string marker_;
};

}  // namespace kasatka::migration
