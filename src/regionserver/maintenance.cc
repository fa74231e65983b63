#include "regionserver/maintenance.h"

namespace kasatka {

Maintenance::Maintenance(const Runtime& runtime, const Settings& settings, Log& log,
                         const AtomicShared<const RegionMap>& regions, MemoryBudget& memory, MasterControl* master)
    : regions_(regions),
      memory_(memory),
      flusher_(runtime, settings, log, regions, memory, [this](HostedRegion& hosted) { AfterFilesChange(hosted); }),
      disk_(runtime, settings, memory, [this] { flusher_.FreeDiskSoon(); }),
      compactor_(runtime, settings, disk_, [this](HostedRegion& hosted) { AfterFilesChange(hosted); }),
      throttle_(runtime.clock, memory, flusher_),
      upkeep_(runtime, flusher_, compactor_),
      splitter_(runtime, settings, regions, compactor_.requests(), master) {}

Status Maintenance::BeforeWrite(HostedRegion& hosted, const AtomicWrite& write, Blocking blocking) {
  size_t bytes = 0;
  for (const Mutation& mutation : write.mutations) bytes += mutation.row.size() + mutation.cells.bytes().size();
  RETURN_IF_ERROR(disk_.AdmitWrite(bytes));
  return throttle_.Admit(hosted, bytes, blocking);
}

void Maintenance::AfterOpen(HostedRegion& hosted) {
  if (hosted.region->writer().memstore_bytes() > 0) AfterWrite(hosted, true);
  AfterFilesChange(hosted);
}

void Maintenance::AfterFilesChange(HostedRegion& hosted) {
  compactor_.QueueWhatIsDue(hosted);
  upkeep_.Plan(hosted);
  splitter_.CheckSize(hosted);
}

bool Maintenance::SwitchCompactions(bool on) {
  const bool was_on = compactor_.SwitchAutomatic(on);
  if (!on) compactor_.Clear();
  for (const Shared<const RegionMap> regions = regions_.Load(); const auto& [name, hosted] : *regions)
    AfterFilesChange(*hosted);
  return was_on;
}

void Maintenance::Stop() {
  splitter_.Stop();
  flusher_.Stop();
  compactor_.Stop();
  for (const Shared<const RegionMap> regions = regions_.Load(); const auto& [name, hosted] : *regions) {
    hosted->region->StopCompacting();
  }
}

}  // namespace kasatka
