#pragma once

#include <span>

#include "fs/file_system.h"
#include "model/region_info.h"
#include "region/manifest.h"

namespace kasatka {

// The files of a region that has closed for good, or of one in a snapshot.
struct Bequest {
  RegionInfo region;
  Manifest manifest;
};

// The manifest by which a new region borrows its rows from these, copying nothing. This is all there is to a split, a
// merge, a clone and a restore. Fails if it would take a half of a half, which HBase's formats cannot say.
StatusOr<Manifest> Inherit(FileSystem& fs, const RegionInfo& heir, std::span<const Bequest> bequests);

}  // namespace kasatka
