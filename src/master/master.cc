#include "master/master.h"

namespace kasatka {

Master::Master(const Runtime& runtime, const Settings& settings, ServerName name, RegionControl& server,
               std::vector<std::string> dead_logs)
    : runtime_(runtime),
      name_(std::move(name)),
      server_(server),
      catalog_(runtime, name_, *this),
      meta_(catalog_),
      cleaner_(runtime, catalog_),
      reconciler_(runtime, settings, catalog_, cleaner_, server, std::move(dead_logs)),
      tables_(runtime, settings, catalog_, reconciler_, server, name_.start_code),
      regions_(catalog_, tables_, reconciler_, server),
      snapshots_(runtime, catalog_, tables_, cleaner_, server) {}

Status Master::Start() {
  RETURN_IF_ERROR(catalog_.Open().WithContext("cannot open the catalog"));
  tables_.Start();
  snapshots_.Start();
  cleaner_.Start();
  return {};
}

}  // namespace kasatka
