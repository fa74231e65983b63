#pragma once

#include <map>
#include <string>

#include "fs/staging.h"
#include "tools/migration/cargo.h"
#include "tools/migration/findings.h"

namespace kasatka::migration {

// The small files that make up a snapshot, which are copied as they are.
struct SnapshotFolder {
  static StatusOr<SnapshotFolder> Read(FileSystem& fs, const std::string& name);

  // At one stroke. Replaces what is there.
  Status Write(Staging& staging, const std::string& path) const;

  bool operator==(const SnapshotFolder&) const = default;

  std::map<std::string, std::string> files;
};

// Adds its store files to the cargo, and to the findings whatever would keep it from being cloned.
SnapshotFolder SurveySnapshot(FileSystem& fs, const std::string& name, Cargo& cargo, Findings& findings);

}  // namespace kasatka::migration
