#include "region/locality.h"

namespace kasatka {

void Locality::Add(const StoreFiles& files) {
  for (const auto& file : files) {
    const std::map<std::string, uint64_t> by_host = file->reader().file().BytesByHost();
    if (!by_host.empty()) bytes_ += file->reader().size();
    for (const auto& [host, bytes] : by_host) bytes_by_host_[host] += bytes;
  }
}

float Locality::Of(std::string_view host) const {
  if (bytes_ == 0) return 1;
  const auto found = bytes_by_host_.find(host);
  return found == bytes_by_host_.end() ? 0 : static_cast<float>(found->second) / static_cast<float>(bytes_);
}

std::vector<std::string> Locality::HostsWithMost() const {
  std::vector<std::string> hosts;
  for (const auto& [host, bytes] : bytes_by_host_) {
    if (bytes > bytes_ / 2) hosts.push_back(host);
  }
  return hosts;
}

}  // namespace kasatka
