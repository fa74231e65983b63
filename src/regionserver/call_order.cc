#include "regionserver/call_order.h"

namespace kasatka {

Status CallOrder::Run(Ticket ticket, std::span<const RegionInfo> regions, const std::function<Status()>& call) {
  const MutexLock lock(mu_);
  if (ticket.master_epoch > master_epoch_) {
    master_epoch_ = ticket.master_epoch;
    absl::erase_if(last_, [](const auto& entry) { return !entry.second.running; });  // The epoch now refuses those.
  }
  for (size_t checked = 0; checked < regions.size();) {
    const Last last = last_[regions[checked++].encoded_name()];
    if (ticket.master_epoch < master_epoch_ || ticket < last.ticket) {
      return Error(Code::kWrongRegionState, "a later call or a later master has overtaken this one");
    }
    if (last.running) {
      ended_.Wait(mu_);
      checked = 0;
    }
  }
  for (const RegionInfo& region : regions) last_[region.encoded_name()] = {ticket, true};
  Status status;
  {
    const MutexUnlock unlock(mu_);
    status = call();
  }
  for (const RegionInfo& region : regions) last_[region.encoded_name()].running = false;
  ended_.NotifyAll();
  return status;
}

}  // namespace kasatka
