#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fs/staging.h"
#include "region/file_names.h"
#include "region/foreign_file.h"
#include "region/inheritance.h"
#include "tools/migration/findings.h"
#include "tools/migration/root.h"
#include "tools/migration/stage.h"

namespace kasatka::migration {

enum class Linking : bool { kNever, kWherePossible };

// The store files that are to go from one root directory to the archive of another. Each arrives whole or not at
// all, and a good one that is there is passed over, so work that was cut short can simply be done again.
class Cargo {
 public:
  Cargo(const Route& route, Linking linking) : route_(route), linking_(linking) {}

  // All that the region has or borrows. `owner` is its table or snapshot, for messages.
  Status Add(const Bequest& holder, const std::string& owner);

  // Finds each file, and vets it: in the target if it is there, and else, or if that is damaged, in the source.
  // Changes nothing.
  void Check(Scrutiny scrutiny, Findings& findings);

  // After Check. `staging` is in the target.
  Status Deliver(Staging& staging);

  // As in "12 files, 3 GB: 10 linked, 2 copied". Before Deliver, it is a forecast.
  std::string Summary() const;

 private:
  enum class Way : uint8_t { kUnknown, kLink, kCopy, kRepair, kIsThere };

  struct File {
    void Blame(const Status& status, Findings& findings) const {
      for (const std::string& owner : owners) findings.AddFailure(owner, status);
    }

    FileHome home;
    std::string family;
    std::set<std::string> owners;
    uint64_t size = 0;  // Zero if unknown.
    Way way = Way::kUnknown;
  };

  Status Find(File& file, const std::string& target_disk) const;
  StatusOr<std::unique_ptr<ReadableFile>> OpenInTarget(const File& file) const;
  bool IsLiveInTarget(const File& file) const;
  Status Vet(File& file, Scrutiny scrutiny, Stage& stage, Findings& findings) const;
  void PlanRepair(File& file, const std::string& name, const Status& damage, Findings& findings) const;
  Status Transfer(File& file, const ReadableFile& source, const std::string& staged) const;
  Status Install(const File& file, const std::string& staged) const;

  const Route& route_;
  const Linking linking_;
  std::vector<File> files_;
  std::map<std::string, size_t> by_path_;
};

}  // namespace kasatka::migration
