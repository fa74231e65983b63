#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fs/file_system.h"
#include "model/region_info.h"
#include "region/manifest.h"

namespace kasatka {

// A file never changes its name or its region, but others may borrow it. The names are HBase's:
//   HEX                          a region's own file
//   HEX_SeqId_N_                 the same, bulk loaded at sequence id N
//   [NS=]TABLE=REGION-FILE       a link to all of another region's file
//   FILE.REGION, LINK.REGION     a reference to a half of one

// The region that first had a file, and its name there.
struct FileHome {
  // Of the file that `holder` knows by this name.
  static StatusOr<FileHome> Of(const RegionInfo& holder, std::string_view name);

  // It is here, or at the ArchivedPath of this.
  std::string Path(std::string_view family) const;

  // Wherever it is.
  StatusOr<std::unique_ptr<ReadableFile>> Open(FileSystem& fs, std::string_view family,
                                               decltype(&FileSystem::Open) open = &FileSystem::Open) const;

  // The name by which another region knows it.
  std::string BorrowedName(const std::optional<Manifest::Half>& half) const;

  TableName table;
  std::string region;
  std::string name;
};

inline bool IsBorrowed(std::string_view name) { return name.find_first_of("=.") != std::string_view::npos; }

std::string LoadedFileName(std::string_view hex, uint64_t sequence_id);

// Zero unless the file was bulk loaded.
uint64_t LoadedSequenceIdOf(const FileHome& file);

}  // namespace kasatka
