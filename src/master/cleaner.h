#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/chore.h"
#include "base/mutex.h"
#include "master/catalog.h"
#include "region/archive.h"

namespace kasatka {

// Deletes the files in the archive that no snapshot and no region borrows. If it cannot read what one of those
// borrows, it deletes nothing. Safe for any number of threads.
class Cleaner {
 public:
  // Other machines cannot go on reading a file that is removed, and tell no one when they archive one. So with a
  // `grace`, a file is deleted only once it has been needless for that long, and passes run by the clock.
  Cleaner(const Runtime& runtime, Catalog& catalog, std::optional<Milliseconds> grace);

  // Once the catalog is open.
  void Start();

  // Something may no longer be needed, so a pass is due soon. Does not wait.
  void Wake();

  Status Clean();

  // Held from reading which files something has until whatever borrows them is on disk. Taken after a table's lock.
  Mutex& hold() { return hold_; }

 private:
  using Paths = std::set<std::string>;

  std::optional<Milliseconds> RunPass();
  Status ListArchive(const std::string& path, DataLevel level, Paths& files, std::vector<std::string>& folders);
  Status SpareThoseOfSnapshots(Paths& files);
  Status SpareThoseOfRegions(Paths& files) REQUIRES(hold_);
  void SpareThoseInGrace(Paths& files) REQUIRES(hold_);

  const Runtime runtime_;
  Catalog& catalog_;
  const std::optional<Milliseconds> grace_;

  Chore passes_;
  std::atomic<bool> started_ = false;
  std::atomic<Milliseconds> delay_{};

  Mutex hold_;
  std::set<std::string> done_borrowing_ GUARDED_BY(hold_);  // By encoded name. A region never borrows again.
  std::map<std::string, Instant> needless_since_ GUARDED_BY(hold_);
};

}  // namespace kasatka
