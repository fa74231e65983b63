#pragma once

#include <string>

#include "fs/staging.h"
#include "model/region_info.h"
#include "model/table_options.h"
#include "region/manifest.h"

namespace kasatka {

// Of the region that has this folder.
StatusOr<RegionInfo> ReadRegionInfo(FileSystem& fs, const std::string& folder);

// How a region's last owner ended.
enum class LastOwner : bool { kClosedIt, kMayHaveDied };

// A region's folder: its manifest, and a folder of HFiles for each family. Only the region's owner changes it, which
// is the master while it is closed. Safe for any number of threads.
class RegionDirectory {
 public:
  // The staging directory is the owner's.
  RegionDirectory(Staging& staging, RegionInfo region) : staging_(staging), region_(std::move(region)) {}

  // Its table's folder must exist, and all the manifest's files be borrowed.
  Status Create(const Manifest& manifest = {}) const;

  StatusOr<Manifest> ReadManifest() const;

  // Durable on return. After an error, either manifest may be the one that stands.
  Status WriteManifest(const Manifest& manifest) const;

  // Retires the families that the table no longer has and the files that a crash left. Returns the manifest.
  StatusOr<Manifest> Tidy(const TableOptions& table, LastOwner last_owner) const;

  // Takes in a staged file, which counts only once a manifest names it.
  Status AddFile(const std::string& staged, const std::string& family, const std::string& name) const;

  // Those who have it open can go on reading it.
  Status RetireFile(const std::string& family, const std::string& name) const;

 private:
  std::string PathOf(std::string_view name) const;
  Status CheckNotOlder(const Manifest& manifest, const std::string& family, const std::string& name) const;

  Staging& staging_;
  const RegionInfo region_;
};

}  // namespace kasatka
