#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "base/mutex.h"
#include "base/status.h"

namespace kasatka::migration {

// What the user can do about an obstacle, in the order in which it is best done.
enum class Remedy : uint8_t { kStopCleanly, kFindLogs, kRepairMeta, kAlter, kRewrite, kReplaceFile, kAccess, kTarget };

// Gathers all that stands in the way, so that the user learns of it at once. Safe for any number of threads.
class Findings {
 public:
  void Add(Remedy remedy, std::string obstacle);
  // Of a failure to read what belongs to `owner`, if it is one.
  void AddFailure(std::string_view owner, const Status& status);
  // For what does not stand in the way.
  void Note(std::string note);

  bool Has(Remedy remedy) const;

  // Prints the notes. The error, if there are obstacles, lists them under their remedies and ends with `last_words`.
  Status Report(std::string_view last_words = {}) const;

 private:
  mutable Mutex mu_;
  std::map<Remedy, std::set<std::string>> obstacles_ GUARDED_BY(mu_);
  std::set<std::string> notes_ GUARDED_BY(mu_);
};

}  // namespace kasatka::migration
