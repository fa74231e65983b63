#include "region/region.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "base/logging.h"
#include "base/plural.h"
#include "base/text.h"
#include "region/file_names.h"
#include "region/reclaim.h"
#include "region/split_point.h"

namespace kasatka {
namespace {

constexpr uint64_t kLargeCellBytes = 8 * kKiB;

Manifest ManifestOf(const TableOptions& table, const RegionView& view, RegionWriter::Progress progress) {
  Manifest manifest{
      .sequence_id = progress.sequence_id, .highest_stamp = progress.stamp, .history_floor = view.history_floor};
  for (size_t family = 0; family < view.stores.size(); ++family) {
    Manifest::Store& store = manifest.stores[table.families[family].name];
    store.flushed_sequence_id = view.stores[family].flushed_sequence_id;
    for (const auto& file : view.stores[family].files) store.files.push_back(file->entry());
  }
  return manifest;
}

Tags TagsOf(const StoreView& input) {
  const bool has_tags =
      std::ranges::any_of(input.memstores, [](const auto& memstore) { return memstore->has_tags(); }) ||
      std::ranges::any_of(input.files, [](const auto& file) { return file->info().max_tags_length > 0; });
  return has_tags ? Tags::kKeep : Tags::kDrop;
}

// The catalog's follow every change to a table, and would only be noise.
void LogRewrite(const RegionInfo& region, const std::string& work, Instant::duration took) {
  if (region.table().is_system()) return;
  LogInfo("{} in {} ms: {}", work, took / Milliseconds(1), Printable(region.name()));
}

// A compaction that happens to have all the files counts as major, and drops delete markers. Not so where automatic
// major compactions are off: a table that takes replicated edits needs its markers, for the puts that come late.
void KeepMinor(const TableOptions& table, FileClaims::Claim& claim) {
  if (table.families[claim.family].settings.major_compaction_period.count() == 0) claim.has_all_files = false;
}

}  // namespace

StatusOr<std::unique_ptr<Region>> Region::Open(RegionEnvironment& environment, const RegionInfo& info,
                                               std::shared_ptr<const TableOptions> table, LastOwner last_owner) {
  ASSIGN_OR_RETURN(const Manifest stored, RegionDirectory(environment.staging, info).Tidy(*table, last_owner));
  const RegionWriter::Progress progress{.sequence_id = stored.sequence_id, .stamp = stored.highest_stamp};
  RegionView view{.history_floor = std::min(stored.history_floor, stored.sequence_id)};
  for (const FamilyOptions& family : table->families) {
    StoreView& store = view.stores.emplace_back();
    store.memstores.push_back(std::make_shared<MemStore>());
    const auto found = stored.stores.find(family.name);
    // A family that was dropped and added again must not get its old edits back from a log.
    store.flushed_sequence_id = found == stored.stores.end() ? stored.sequence_id : found->second.flushed_sequence_id;
    if (found == stored.stores.end()) continue;
    for (const Manifest::File& entry : found->second.files) {
      ASSIGN_OR_RETURN(store.files.emplace_back(),
                       StoreFile::Open(environment.fs, environment.cache, info, family.name, entry, family.caching));
    }
  }
  return std::make_unique<Region>(environment, info, std::move(table), std::move(view), progress);
}

Region::Region(RegionEnvironment& environment, const RegionInfo& info, std::shared_ptr<const TableOptions> table,
               RegionView view, RegionWriter::Progress progress)
    : environment_(environment),
      directory_(environment.staging, info),
      contents_(info, std::move(table), std::move(view), progress.sequence_id),
      writer_(environment, contents_, progress),
      committed_(progress) {}

Region::~Region() { writer_.AddMemStoreBytes(-writer_.memstore_bytes()); }

StatusOr<bool> Region::Flush(const FlushChoice& choice) {
  const MutexLock lock(flush_mu_);
  return FlushChosen(choice);
}

StatusOr<Manifest> Region::FlushAndList() {
  const MutexLock lock(flush_mu_);
  RETURN_IF_ERROR(FlushChosen({}).status());
  const MutexLock manifest_lock(manifest_mu_);
  return ManifestOf(table(), *contents_.View(), committed_);
}

StatusOr<bool> Region::FlushChosen(const FlushChoice& choice) {
  std::vector<size_t> families;
  size_t chosen_bytes = 0;
  Shared<const RegionView> view = contents_.View();
  for (size_t family = 0; family < view->stores.size(); ++family) {
    const StoreView& store = view->stores[family];
    // With no choice even an empty one is frozen, since a write to several may come first.
    if (choice && (store.MemStoreBytes() == 0 || !choice(family, store))) continue;
    families.push_back(family);
    chosen_bytes += store.MemStoreBytes();
  }
  if (chosen_bytes == 0) return false;

  const Instant began = environment_.clock.Now();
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
    outputs.emplace_back();
    if (input.MemStoreBytes() == 0) continue;
    ASSIGN_OR_RETURN(outputs.back(),
                     WriteFile(family, input, {.max_sequence_id = progress.sequence_id}, oldest_read_point, {}));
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
  reads_at_last_flush_ = contents_.read_count.load();
  ++environment_.flushes;
  environment_.flushed_bytes += flushed_bytes;
  LogRewrite(info(), "flushed " + FormatByteSize(flushed_bytes), environment_.clock.Now() - began);
  return true;
}

FileRun Region::ChooseFiles(const StoreFiles& files, size_t first_free, size_t family, Compaction kind) const {
  const FamilyOptions& options = table().families[family];
  if (kind == Compaction::kMajor) return {.count = files.size()};
  if (kind == Compaction::kOfExpiredFiles) {
    const auto is_expired = [&, now = environment_.clock.WallMillis()](const auto& file) {
      return ExpiryOf(*file, options) <= now;
    };
    const auto first = std::ranges::find_if(files, is_expired);
    return {static_cast<size_t>(first - files.begin()),
            static_cast<size_t>(std::find_if_not(first, files.end(), is_expired) - first)};
  }
  std::vector<uint64_t> sizes;
  for (const auto& file : std::span(files).subspan(first_free)) sizes.push_back(file->bytes());
  const FileRun run = ChooseMinorCompaction(sizes, options.settings);
  return {first_free + run.first, run.count};
}

bool Region::NeedsCompaction(size_t family) const {
  return ChooseFiles(contents_.View()->stores[family].files, 0, family, Compaction::kMinor).count > 0;
}

StatusOr<std::unique_ptr<FileClaims::Claim>> Region::ClaimFiles(size_t family, Compaction kind, Blocking blocking) {
  const auto choose = [&](const StoreFiles& files, size_t first_free) {
    return ChooseFiles(files, first_free, family, kind);
  };
  ASSIGN_OR_RETURN(auto claim, claims_.Take(family, choose, blocking));
  if (claim && kind != Compaction::kMajor) KeepMinor(table(), *claim);
  return claim;
}

Status Region::Compact(size_t family, Compaction kind) {
  ASSIGN_OR_RETURN(const auto claim, ClaimFiles(family, kind, Blocking::kAllowed));
  return claim ? Compact(*claim) : Status();
}

StatusOr<std::string> Region::PrepareSplit(const std::string& wanted_row) {
  ASSIGN_OR_RETURN(std::string row, wanted_row.empty() ? ChooseSplitRow(*contents_.View()) : wanted_row);
  row = table().split_rules.Restrict(std::move(row));
  const auto halves_across_row = [&](const StoreFiles& files, size_t /*first_free*/) {
    FileRun run;
    for (size_t i = 0; i < files.size(); ++i) {
      if (!files[i]->entry().half || !files[i]->MayHaveRowBefore(row) || !files[i]->MayHaveRowFrom(row)) continue;
      if (run.count == 0) run.first = i;
      run.count = i + 1 - run.first;
    }
    return run;
  };
  for (size_t family = 0; family < table().families.size(); ++family) {
    ASSIGN_OR_RETURN(const auto claim, claims_.Take(family, halves_across_row, Blocking::kAllowed));
    if (!claim) continue;
    KeepMinor(table(), *claim);
    RETURN_IF_ERROR(Compact(*claim));
  }
  // The new regions will inherit from the manifest.
  if (manifest_in_doubt_) RETURN_IF_ERROR(Commit([](RegionView&) {}, {}, 0));
  return row;
}

Status Region::Compact(const FileClaims::Claim& claim, const Pace& pace) {
  const Instant began = environment_.clock.Now();
  const size_t family = claim.family;
  const StoreView& input = claim.input;
  StoreView unexpired;
  FileOrigin origin{.major_compaction = claim.has_all_files};
  for (const int64_t now = environment_.clock.WallMillis(); const auto& file : input.files) {
    origin.max_sequence_id = std::max(origin.max_sequence_id, file->sequence_id());
    origin.replaces.push_back(file->entry().name);
    if (ExpiryOf(*file, table().families[family]) > now) unexpired.files.push_back(file);
  }
  const auto pace_until_stopped = [&](uint64_t bytes) {
    if (stop_compacting_) return Error(Code::kUnavailable, "the region is closing");
    return pace ? pace(bytes) : Status();
  };
  const uint64_t oldest_read_point = contents_.OldestReadPoint();
  ASSIGN_OR_RETURN(const auto output, WriteFile(family, unexpired, origin, oldest_read_point, pace_until_stopped));
  const auto replace_files = [&](RegionView& next) {
    StoreFiles& files = next.stores[family].files;
    const auto first = std::ranges::find(files, input.files.front());
    const auto place = files.erase(first, first + std::ssize(input.files));
    if (output) files.insert(place, output);
  };
  // After a failure the new manifest may stand, and the cleaner then deletes what only the old one borrowed. So no
  // later one may name the inputs again. They stay in the folder until the region next opens.
  RETURN_IF_ERROR(Commit(replace_files, {}, oldest_read_point, OnFailure::kChangeAnyway));

  ++environment_.compactions;
  environment_.compacted_bytes += input.FileBytes();
  const std::string& family_name = table().families[family].name;
  LogRewrite(info(),
             fmt::format("compacted {} of the family {} from {} to {}", CountOf(input.files.size(), "file"),
                         Printable(family_name), FormatByteSize(input.FileBytes()),
                         FormatByteSize(output ? output->bytes() : 0)),
             environment_.clock.Now() - began);
  for (const auto& file : input.files) RETURN_IF_ERROR(directory_.RetireFile(family_name, file->entry().name));
  environment_.on_files_retired();
  return {};
}

Status Region::Load(std::span<const StagedFile> files) {
  if (files.empty()) return {};
  // Of equal keys the newer source's stands, so earlier writes must go to files first.
  const MutexLock lock(flush_mu_);
  RETURN_IF_ERROR(FlushChosen({}).status());
  StoreFiles loaded;
  RegionWriter::Progress progress;
  for (const StagedFile& file : files) {
    ASSIGN_OR_RETURN(progress, writer_.SkipSequenceId());
    ASSIGN_OR_RETURN(loaded.emplace_back(),
                     AddFile(file, LoadedFileName(environment_.random.HexId(), progress.sequence_id)));
  }
  RETURN_IF_ERROR(environment_.log.Drain());  // Which moves the read point past them all.
  const auto add_files = [&](RegionView& next) {
    ++next.bulk_loads;
    for (size_t i = 0; i < files.size(); ++i) next.stores[files[i].family].files.push_back(loaded[i]);
  };
  return Commit(add_files, progress, 0);
}

StatusOr<std::shared_ptr<const StoreFile>> Region::AddFile(const StagedFile& staged, std::string name) {
  const FamilyOptions& family = table().families[staged.family];
  RETURN_IF_ERROR(directory_.AddFile(staged.path, family.name, name));
  return StoreFile::Open(environment_.fs, environment_.cache, info(), family.name, {.name = std::move(name)},
                         family.caching);
}

// To fill the system's cache is most of the cost of writing large cells, and a waste if no one reads them.
bool Region::IsWorthCaching(const StoreView& input) const {
  uint64_t bytes = input.MemStoreBytes();
  uint64_t cells = 0;
  for (const auto& memstore : input.memstores) cells += memstore->cell_count();
  for (const auto& file : input.files) {
    bytes += file->reader().size();
    cells += file->reader().trailer().cell_count;
  }
  return bytes < cells * kLargeCellBytes || contents_.read_count != reads_at_last_flush_;
}

StatusOr<std::shared_ptr<const StoreFile>> Region::WriteFile(size_t family, StoreView input, FileOrigin origin,
                                                             uint64_t oldest_read_point, const Pace& pace) {
  const FamilyOptions& options = table().families[family];
  origin.created_millis = environment_.clock.WallMillis();
  const RewriteRules rules{origin.created_millis, oldest_read_point, origin.major_compaction};
  const Codec compaction_codec =
      origin.major_compaction ? options.major_compaction_codec : options.minor_compaction_codec;
  const std::string staged = environment_.staging.NewPath();
  const absl::Cleanup remove_if_left = [&] { std::ignore = environment_.fs.Remove(staged); };
  {
    FileSystem& fs = environment_.fs;
    const bool caches = IsWorthCaching(input);
    for (auto& source : caches ? std::span<StoreFiles::value_type>() : input.files) {
      ASSIGN_OR_RETURN(source, StoreFile::Open(fs, environment_.cache, info(), options.name, source->entry(),
                                               Caching::kNever, &FileSystem::OpenUncached));
    }
    ASSIGN_OR_RETURN(auto file, caches ? fs.Create(staged) : fs.CreateUncached(staged));
    HFileWriter output(std::move(file), options, input.memstores.empty() ? compaction_codec : options.flush_codec,
                       TagsOf(input));
    RETURN_IF_ERROR(Rewrite(input, options, rules, pace, output));
    if (output.cell_count() == 0) return std::shared_ptr<const StoreFile>();
    RETURN_IF_ERROR(output.Finish(std::move(origin)));
  }
  return AddFile({.family = family, .path = staged}, environment_.random.HexId());
}

Status Region::Commit(const ViewChange& change, RegionWriter::Progress progress, uint64_t oldest_read_point,
                      OnFailure on_failure) {
  const MutexLock lock(manifest_mu_);
  committed_ = {std::max(committed_.sequence_id, progress.sequence_id), std::max(committed_.stamp, progress.stamp)};
  const auto apply = [&](RegionView& view) {
    change(view);
    view.history_floor = std::max(view.history_floor, oldest_read_point);
  };
  RegionView next = *contents_.View();
  apply(next);
  Status written = directory_.WriteManifest(ManifestOf(table(), next, committed_));
  manifest_in_doubt_ = !written.ok();
  if (written.ok() || on_failure == OnFailure::kChangeAnyway) contents_.ChangeView(apply);
  return written;
}

// Writes are refused for the last flush alone. Each one before it leaves only what was written meanwhile.
Status Region::Close() {
  constexpr int kMaxEarlyFlushes = 4;  // Writers may be as quick as the disk.
  constexpr int64_t kQuickFlushBytes = 8 * kMiB;
  const bool was_stopped = stop_compacting_.exchange(true);
  claims_.Close();
  for (int flushes = 0; flushes < kMaxEarlyFlushes && writer_.memstore_bytes() > kQuickFlushBytes; ++flushes) {
    if (!Flush().ok()) break;
  }
  writer_.Refuse(true);
  if (const StatusOr<bool> flushed = Flush(); !flushed.ok()) {
    writer_.Refuse(false);
    claims_.Reopen();
    stop_compacting_ = was_stopped;
    return flushed.status();
  }
  contents_.StopServing();
  return {};
}

}  // namespace kasatka
