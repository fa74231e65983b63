#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/config.h"
#include "fs/local_file.h"

namespace kasatka {

// The temporary folder and the free ports of `serve --throwaway`, which last as long as this does.
class Throwaway {
 public:
  // Adds the ports, and a log that is not synced, to `config`. What that has already stays.
  static StatusOr<std::unique_ptr<Throwaway>> Prepare(Config& config);
  ~Throwaway();

  const std::string& folder() const { return folder_; }

 private:
  Throwaway() = default;

  StatusOr<uint16_t> ReservePort();

  std::string folder_;
  std::vector<Descriptor> reservations_;
};

}  // namespace kasatka
