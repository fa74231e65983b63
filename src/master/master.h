#pragma once

#include <string>
#include <vector>

#include "master/catalog.h"
#include "master/cleaner.h"
#include "master/meta_view.h"
#include "master/procedures.h"
#include "master/reconciler.h"
#include "master/regions.h"
#include "master/snapshots.h"
#include "master/tables.h"

namespace kasatka {

// The parts of a master, wired together. Each is safe for any number of threads.
class Master final : public MasterControl {
 public:
  // `dead_logs` are those that may hold edits which no region has flushed.
  Master(const Runtime& runtime, const Settings& settings, ServerName name, RegionControl& server,
         std::vector<std::string> dead_logs);

  Status Start();

  // Once nothing calls it any more.
  Status Stop() { return catalog_.Stop(); }

  void NoteRetiredFiles() override { cleaner_.Wake(); }
  bool AllowsSplits() const override { return catalog_.State()->IsOn(Switch::kSplit); }
  Status Split(const RegionInfo& region, const std::string& row) override { return regions_.Split(region.name(), row); }

  const ServerName& name() const { return name_; }
  const Runtime& runtime() const { return runtime_; }
  RegionControl& server() { return server_; }
  Catalog& catalog() { return catalog_; }
  MetaView& meta() { return meta_; }
  Cleaner& cleaner() { return cleaner_; }
  Tables& tables() { return tables_; }
  Regions& regions() { return regions_; }
  Snapshots& snapshots() { return snapshots_; }
  Procedures& procedures() { return procedures_; }

 private:
  const Runtime runtime_;
  const ServerName name_;
  RegionControl& server_;
  Catalog catalog_;
  MetaView meta_;
  Cleaner cleaner_;
  Reconciler reconciler_;
  Tables tables_;
  Regions regions_;
  Snapshots snapshots_;
  Procedures procedures_;
};

}  // namespace kasatka
