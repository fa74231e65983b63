#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>

#include "base/mutex.h"
#include "region/compaction_policy.h"
#include "region/contents.h"

namespace kasatka {

// Which of a region's files are being compacted. Compactions of different files run side by side, so that a long one
// does not let new files pile up. Safe for any number of threads.
class FileClaims {
 public:
  // Given a family's files, of which those before `first_free` include some that are claimed.
  using Choice = std::function<FileRun(const StoreFiles& files, size_t first_free)>;

  // Neighbours in age, which no one else compacts while this lasts.
  struct Claim {
    explicit Claim(FileClaims& of) : owner(of) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    FileClaims& owner;
    size_t family = 0;
    StoreView input;
    bool has_all_files = false;
  };

  explicit FileClaims(const RegionContents& contents) : contents_(contents) {}

  // Null if no file is chosen. If one that is chosen is claimed, this would block.
  StatusOr<std::unique_ptr<Claim>> Take(size_t family, const Choice& choose, Blocking blocking);

  // Refuses new claims, and waits for the end of those that there are.
  void Close();
  void Reopen();

 private:
  const RegionContents& contents_;
  Mutex mu_;
  CondVar released_;
  std::set<const StoreFile*> claimed_ GUARDED_BY(mu_);
  bool closed_ GUARDED_BY(mu_) = false;
};

}  // namespace kasatka
