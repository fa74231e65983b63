#pragma once

#include <functional>
#include <memory>
#include <string>

#include "hfile/writer.h"
#include "region/environment.h"
#include "region/manifest.h"
#include "region/view.h"

namespace kasatka {

// A region's folder: its manifest, and a folder of HFiles for each family. Safe for any number of threads.
class RegionDirectory {
 public:
  RegionDirectory(RegionEnvironment& environment, const RegionInfo& region);

  // Makes the folder of a region that holds nothing. Its table's folder must exist.
  static Status Create(FileSystem& fs, Staging& staging, const RegionInfo& region);

  StatusOr<Manifest> ReadManifest() const;
  // Durable on return. After an error, either manifest may be the one that stands.
  Status WriteManifest(const Manifest& manifest) const;

  StatusOr<StoreFiles> OpenFiles(const std::string& family, const Manifest::Store& store) const;
  // Removes the files that a crash left, and the families that were dropped.
  Status RemoveAllBut(const Manifest& manifest) const;

  // Writes a file, which counts only once a manifest names it. Null if `fill` adds no cell.
  StatusOr<std::shared_ptr<const StoreFile>> WriteFile(const FamilyOptions& family, Tags tags, FileOrigin origin,
                                                       const std::function<Status(HFileWriter&)>& fill) const;
  // Those who have it open can go on reading it.
  Status RemoveFile(const std::string& family, const std::string& name) const;

 private:
  std::string PathOf(const std::string& family, const std::string& name) const;
  StatusOr<std::shared_ptr<const StoreFile>> OpenFile(const std::string& family, const std::string& name) const;

  RegionEnvironment& environment_;
  const std::string path_;
};

}  // namespace kasatka
