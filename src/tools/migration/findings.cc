#include "tools/migration/findings.h"

#include <array>

#include "base/plural.h"

namespace kasatka::migration {
namespace {

constexpr auto kAdvice = std::to_array<std::string_view>({
    "HBase is running, or did not stop cleanly. Start it, wait until its regions are open and its procedures have "
    "ended, and stop it with stop-hbase.sh",
    "Nothing shows that HBase stopped cleanly, and its last writes may be in logs that are not here. If it kept them "
    "elsewhere, give -D hbase.wal.dir=DIR_OR_URL or --conf hbase-site.xml. Otherwise start it with its WALs, enable "
    "these tables, stop it with stop-hbase.sh, and take the whole root directory, with its empty files and folders",
    "Put hbase:meta right in HBase. `hbase hbck` shows what is wrong, and HBCK2 mends it",
    "Alter these tables in HBase: remove coprocessors and replicas; turn off MOB, encryption or LZO, and then run "
    "major_compact. Take their snapshots again",
    "Rewrite these files in HBase. After a change to the family, major_compact does it. Cells with permissions or "
    "labels, which all would see here, must be written again without them. Take their snapshots again",
    "Put back a good copy of each of these, or give up its cells by moving it away. A snapshot can only be deleted",
    "These cannot be read. See that this user may read them, and that their disk or HDFS is up",
    "Put the target right, or choose another",
});

}  // namespace

void Findings::Add(Remedy remedy, std::string obstacle) {
  const MutexLock lock(mu_);
  obstacles_[remedy].insert(std::move(obstacle));
}

void Findings::AddFailure(std::string_view owner, const Status& status) {
  if (status.ok()) return;
  Remedy remedy = Remedy::kReplaceFile;
  if (status.code() == Code::kUnsupported) remedy = Remedy::kRewrite;
  for (const Code code : {Code::kIoError, Code::kAccessDenied, Code::kUnavailable}) {
    if (status.code() == code) remedy = Remedy::kAccess;
  }
  Add(remedy, fmt::format("{}: {}", owner, status.message()));
}

void Findings::Note(std::string note) {
  const MutexLock lock(mu_);
  notes_.insert(std::move(note));
}

bool Findings::Has(Remedy remedy) const {
  const MutexLock lock(mu_);
  return obstacles_.contains(remedy);
}

Status Findings::Report(std::string_view last_words) const {
  const MutexLock lock(mu_);
  for (const std::string& note : notes_) fmt::print("note: {}\n", note);
  std::fflush(stdout);
  size_t count = 0;
  std::string list;
  for (const auto& [remedy, obstacles] : obstacles_) {
    count += obstacles.size();
    list += fmt::format("\n\n{}:", kAdvice.at(std::to_underlying(remedy)));
    for (const std::string& obstacle : obstacles) list += "\n  - " + obstacle;
  }
  if (count == 0) return {};
  return Error(Code::kInvalidArgument, "found {}, and wrote nothing{}{}{}", CountOf(count, "obstacle"), list,
               last_words.empty() ? "" : "\n\n", last_words);
}

}  // namespace kasatka::migration
