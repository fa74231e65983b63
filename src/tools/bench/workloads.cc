#include "tools/bench/workloads.h"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "base/text.h"
#include "tools/bench/subject.h"

namespace kasatka::bench {
namespace {

struct Kind {
  std::string_view name;
  Workload (*make)(const Subject&);
};

constexpr auto kKinds = std::to_array<Kind>({
    {"get", Get},
    {"get-column", GetColumn},
    {"get-versions", GetVersions},
    {"get-missing", GetMissing},
    {"slice", Slice},
    {"scan", Scan},
    {"scan-reversed", ScanReversed},
    {"scan-filtered", ScanFiltered},
    {"scan-all", ScanAll},
    {"put", Put},
    {"increment", Increment},
    {"check-and-put", CheckAndPut},
});

struct Share {
  int64_t end;  // The sum of the weights up to here.
  Workload workload;
};

}  // namespace

std::string WorkloadNames() { return fmt::format("{}", fmt::join(std::views::transform(kKinds, &Kind::name), ", ")); }

StatusOr<Workload> MakeWorkload(std::string_view mix, const Subject& subject) {
  const auto shares = std::make_shared<std::vector<Share>>();
  int64_t total = 0;
  for (const std::string_view part : SplitAndTrim(mix, ',')) {
    const std::string_view name = part.substr(0, part.find(':'));
    const auto* kind = std::ranges::find(kKinds, name, &Kind::name);
    if (kind == kKinds.end()) {
      return Error(Code::kInvalidArgument, "there is no workload '{}'; there are {}", Printable(name), WorkloadNames());
    }
    const int64_t weight = name == part ? 1 : ParseInteger(part.substr(name.size() + 1)).value_or(0);
    if (weight < 1 || weight > INT32_MAX) {
      return Error(Code::kInvalidArgument, "the weight in '{}' must be a positive whole number", Printable(part));
    }
    shares->push_back({total += weight, kind->make(subject)});
  }
  if (shares->empty()) return Error(Code::kInvalidArgument, "a workload's name is empty");
  const auto start = [shares, total, &subject](uint64_t number, int lane, Done done) {
    const auto share = std::ranges::upper_bound(*shares, subject.AnyBelow(total), {}, &Share::end);
    share->workload.start(number, lane, std::move(done));
  };
  const auto check = [shares] {
    Status status;
    for (const Share& share : *shares) status.Update(share.workload.check_at_end());
    return status;
  };
  return Workload{.start = start, .check_at_end = check};
}

}  // namespace kasatka::bench
