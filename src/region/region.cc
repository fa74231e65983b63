#include "region/region.h"

#include <algorithm>

#include "base/logging.h"
#include "base/text.h"
#include "region/rewrite.h"

namespace kasatka {
namespace {

Manifest ManifestOf(const TableOptions& table, const RegionView& view, RegionWriter::Progress progress) {
  Manifest manifest{.sequence_id = progress.sequence_id, .highest_stamp = progress.stamp};
  for (size_t family = 0; family < view.stores.size(); ++family) {
    Manifest::Store& store = manifest.stores[table.families[family].name];
    store.flushed_sequence_id = view.stores[family].flushed_sequence_id;
    for (const auto& file : view.stores[family].files) store.files.push_back({file->name, file->reader->size()});
  }
  return manifest;
}

Tags TagsOf(const StoreView& input) {
  const bool has_tags =
      std::ranges::any_of(input.memstores, [](const auto& memstore) { return memstore->has_tags(); }) ||
      std::ranges::any_of(input.files, [](const auto& file) { return file->reader->info().max_tags_length > 0; });
  return has_tags ? Tags::kKeep : Tags::kDrop;
}

}  // namespace

StatusOr<std::unique_ptr<Region>> Region::Open(RegionEnvironment& environment, const RegionInfo& info,
                                               std::shared_ptr<const TableOptions> table) {
  const RegionDirectory directory(environment, info);
  ASSIGN_OR_RETURN(const Manifest stored, directory.ReadManifest());
  const RegionWriter::Progress progress{.sequence_id = stored.sequence_id, .stamp = stored.highest_stamp};

  RegionView view{.history_floor = progress.sequence_id};
  size_t known_families = 0;
  for (const FamilyOptions& family : table->families) {
    StoreView& store = view.stores.emplace_back();
    store.memstores.push_back(std::make_shared<MemStore>());
    // A family that was dropped and added again must not get its old edits back from a log.
    store.flushed_sequence_id = progress.sequence_id;
    if (const auto found = stored.stores.find(family.name); found != stored.stores.end()) {
      ++known_families;
      store.flushed_sequence_id = found->second.flushed_sequence_id;
      ASSIGN_OR_RETURN(store.files, directory.OpenFiles(family.name, found->second));
    }
  }
  const Manifest manifest = ManifestOf(*table, view, progress);
  if (known_families != stored.stores.size()) RETURN_IF_ERROR(directory.WriteManifest(manifest));
  RETURN_IF_ERROR(directory.RemoveAllBut(manifest));
  return std::make_unique<Region>(environment, info, std::move(table), std::move(view), progress);
}

Region::Region(RegionEnvironment& environment, const RegionInfo& info, std::shared_ptr<const TableOptions> table,
               RegionView view, RegionWriter::Progress progress)
    : environment_(environment),
      directory_(environment, info),
      contents_(info, std::move(table), std::move(view), progress.sequence_id),
      writer_(environment, contents_, progress),
      committed_(progress) {}

Region::~Region() { writer_.AddMemStoreBytes(-writer_.memstore_bytes()); }

StatusOr<bool> Region::Flush(const FlushChoice& choice) {
  const MutexLock lock(flush_mu_);
  std::vector<size_t> families;
  Shared<const RegionView> view = contents_.View();
  for (size_t family = 0; family < view->stores.size(); ++family) {
    const StoreView& store = view->stores[family];
    if (store.MemStoreBytes() > 0 && (!choice || choice(family, store))) families.push_back(family);
  }
  if (families.empty()) return false;

  const RegionWriter::Progress progress = writer_.Freeze(families);
  // Else a crash could keep this family's part of an edit and lose the rest.
  RETURN_IF_ERROR(environment_.log.Drain());
  const uint64_t oldest_read_point = contents_.OldestReadPoint();
  view = contents_.View();
  StoreFiles outputs;
  size_t flushed_bytes = 0;
  for (const size_t family : families) {
    const MemStores& all = view->stores[family].memstores;
    const StoreView input{.memstores = {all.begin(), all.end() - 1}};
    flushed_bytes += input.MemStoreBytes();
    ASSIGN_OR_RETURN(outputs.emplace_back(),
                     WriteFile(family, input, {.max_sequence_id = progress.sequence_id}, false, oldest_read_point));
  }

  const auto replace_memstores = [&](RegionView& next) {
    for (size_t i = 0; i < families.size(); ++i) {
      StoreView& store = next.stores[families[i]];
      store.memstores.erase(store.memstores.begin(), store.memstores.end() - 1);
      if (outputs[i]) store.files.push_back(outputs[i]);
      store.flushed_sequence_id = progress.sequence_id;
    }
  };
  RETURN_IF_ERROR(Commit(replace_memstores, progress, oldest_read_point));
  writer_.AddMemStoreBytes(-static_cast<int64_t>(flushed_bytes));
  LogInfo("flushed {} of {}", FormatByteSize(flushed_bytes), Printable(info().name()));
  return true;
}

FileRun Region::ChooseFiles(const StoreView& store, size_t family, Compaction kind) const {
  if (kind == Compaction::kMajor) return {.count = store.files.size()};
  std::vector<uint64_t> sizes;
  for (const auto& file : store.files) sizes.push_back(file->reader->size());
  return ChooseMinorCompaction(sizes, table().families[family].settings);
}

bool Region::NeedsCompaction(size_t family) const {
  return ChooseFiles(contents_.View()->stores[family], family, Compaction::kMinor).count > 0;
}

Status Region::Compact(size_t family, Compaction kind) {
  const MutexLock lock(compaction_mu_);
  RETURN_IF_ERROR(contents_.CheckServing());
  StoreView input;
  FileOrigin origin;
  FileRun run;
  {
    const Shared<const RegionView> view = contents_.View();  // Not held for long: it holds the MemStores too.
    const StoreFiles& files = view->stores[family].files;
    run = ChooseFiles(view->stores[family], family, kind);
    if (run.count == 0) return {};
    input.files.assign(files.begin() + run.first, files.begin() + run.first + run.count);
    origin.major_compaction = run.count == files.size();
  }
  for (const auto& file : input.files) {
    origin.max_sequence_id = std::max(origin.max_sequence_id, file->reader->info().origin.max_sequence_id);
    origin.replaces.push_back(file->name);
  }

  const uint64_t oldest_read_point = contents_.OldestReadPoint();
  ASSIGN_OR_RETURN(const auto output, WriteFile(family, input, origin, origin.major_compaction, oldest_read_point));
  const auto replace_files = [&](RegionView& next) {
    StoreFiles& files = next.stores[family].files;
    const auto place = files.erase(files.begin() + run.first, files.begin() + run.first + run.count);
    if (output) files.insert(place, output);
  };
  RETURN_IF_ERROR(Commit(replace_files, {}, oldest_read_point));

  const std::string& family_name = table().families[family].name;
  LogInfo("compacted {} files of {} to {} in {} {}", run.count, FormatByteSize(input.FileBytes()),
          FormatByteSize(output ? output->reader->size() : 0), Printable(info().name()), Printable(family_name));
  for (const auto& file : input.files) RETURN_IF_ERROR(directory_.RemoveFile(family_name, file->name));
  return {};
}

StatusOr<std::shared_ptr<const StoreFile>> Region::WriteFile(size_t family, const StoreView& input, FileOrigin origin,
                                                             bool drop_markers, uint64_t oldest_read_point) {
  static const std::atomic<bool> never = false;
  const FamilyOptions& options = table().families[family];
  origin.created_millis = environment_.clock.WallMillis();
  const RewriteRules rules{origin.created_millis, oldest_read_point, drop_markers};
  return directory_.WriteFile(options, TagsOf(input), std::move(origin), [&](HFileWriter& output) {
    return Rewrite(input, options, rules, input.memstores.empty() ? stop_compacting_ : never, output);
  });
}

Status Region::Commit(const ViewChange& change, RegionWriter::Progress progress, uint64_t oldest_read_point) {
  const MutexLock lock(manifest_mu_);
  committed_ = {std::max(committed_.sequence_id, progress.sequence_id), std::max(committed_.stamp, progress.stamp)};
  RegionView next = *contents_.View();
  change(next);
  RETURN_IF_ERROR(directory_.WriteManifest(ManifestOf(table(), next, committed_)));
  contents_.ChangeView([&](RegionView& view) {
    change(view);
    view.history_floor = std::max(view.history_floor, oldest_read_point);
  });
  return {};
}

Status Region::Close() {
  writer_.Refuse(true);
  if (const StatusOr<bool> flushed = Flush(); !flushed.ok()) {
    writer_.Refuse(false);
    return flushed.status();
  }
  StopCompacting();
  const MutexLock lock(compaction_mu_);
  contents_.StopServing();
  return {};
}

}  // namespace kasatka
