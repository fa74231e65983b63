#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "region/view.h"

namespace kasatka {

// Which hosts have replicas of some files. Those on a plain disk are as near to one host as to any.
class Locality {
 public:
  void Add(const StoreFiles& files);

  // The share of their bytes that this host has.
  float Of(std::string_view host) const;

  std::vector<std::string> HostsWithMost() const;

 private:
  std::map<std::string, uint64_t, std::less<>> bytes_by_host_;
  uint64_t bytes_ = 0;
};

}  // namespace kasatka
