#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/server_name.h"
#include "regionserver/runtime.h"

namespace kasatka {

// Of a failure to open the catalog or a manifest.
inline bool IsLost(const Status& status) {
  return status.code() == Code::kCorruption || status.code() == Code::kFileNotFound;
}

// If the catalog is missing or damaged, sets aside what is left of it and makes a new one from the tables' folders.
// Then does the same for regions' manifests.
// No server may be running. It acts as a master of this name, and may be repeated. Returns what it did, in sentences.
// `stop_threads` stops the runtime's executors, and is called before this returns.
StatusOr<std::vector<std::string>> RepairCatalog(const Runtime& runtime, const ServerName& name,
                                                 const std::function<Status()>& check_lease,
                                                 const std::function<void()>& stop_threads);

}  // namespace kasatka
