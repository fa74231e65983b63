#include "regionserver/bulk_load.h"

#include <absl/cleanup/cleanup.h>

#include "base/logging.h"
#include "base/plural.h"
#include "proto/admin.pb.h"
#include "region/foreign_file.h"
#include "rpc/server.h"

namespace kasatka {
namespace {

enum class Fit : uint8_t { kEmpty, kInside, kOutside };

StatusOr<Fit> Inspect(FileSystem& fs, const std::string& path, const RegionInfo& region, std::string_view family) {
  BlockCache index_cache(16 * kMiB);
  ASSIGN_OR_RETURN(auto file, fs.Open(path));
  ASSIGN_OR_RETURN(const auto reader, HFileReader::Open(std::move(file), index_cache));
  const bool empty = reader->info().last_key.empty();
  if (!empty && !(region.Contains(reader->first_row()) && region.Contains(reader->last_row()))) return Fit::kOutside;
  RETURN_IF_ERROR(VetForeignFile(*reader, family, Scrutiny::kOfEveryBlock));
  return empty ? Fit::kEmpty : Fit::kInside;
}

StatusOr<RemoveOriginal> ImportFor(const Call& call, FileSystem& fs, OutsideFile file, const std::string& to) {
  const AccessControl& access = call.server->access;
  if (access.is_watching()) file.user = call.caller().name;
  StatusOr<RemoveOriginal> imported = fs.Import(file, to);
  const Status& status = imported.status();
  if (status.ok() || status.code() == Code::kUnavailable) return imported;
  if (status.code() == Code::kAccessDenied) return access.Deny(call.intent(), file.uri, std::string(status.message()));
  // To ask again would not help, though clients do after an I/O error.
  return Error(Code::kInvalidArgument, "{}", status.message());
}

// False if a file has rows outside the region.
StatusOr<bool> BulkLoad(RegionServer& server, HostedRegion& hosted, const pb::BulkLoadHFileRequest& request,
                        const Call& call) {
  FileSystem& fs = server.runtime().fs;
  Region& region = *hosted.region;
  std::vector<StagedFile> files;
  std::vector<RemoveOriginal> removals;
  const absl::Cleanup remove_those_left = [&] {
    for (const StagedFile& file : files) std::ignore = fs.Remove(file.path);
  };
  for (const auto& source : request.family_path()) {
    const std::optional<size_t> family = region.table().FamilyIndex(source.family());
    if (!family) return region.table().NoSuchFamily(source.family());
    const std::string staged = files.emplace_back(*family, server.staging().NewPath()).path;
    ASSIGN_OR_RETURN(RemoveOriginal remove,
                     ImportFor(call, fs, {.uri = source.path(), .stays = request.copy_file()}, staged));
    if (!request.copy_file()) removals.push_back(std::move(remove));
    const StatusOr<Fit> fit = Inspect(fs, staged, region.info(), source.family());
    RETURN_IF_ERROR(fit.status().WithContext("cannot load " + Printable(source.path())));
    if (*fit == Fit::kOutside) return false;
    if (*fit == Fit::kInside) continue;
    RETURN_IF_ERROR(fs.Remove(staged));
    files.pop_back();
  }

  RETURN_IF_ERROR(server.Load(hosted, files));
  LogInfo("loaded {} into {}", CountOf(files.size(), "file"), Printable(region.info().name()));
  for (const RemoveOriginal& remove : removals) {
    if (const Status removed = remove(); !removed.ok()) LogWarning("after loading it: {}", removed.message());
  }
  return true;
}

StatusOr<std::vector<Need>> NeedsOfLoad(const RegionFinder& regions, const pb::BulkLoadHFileRequest& request) {
  ASSIGN_OR_RETURN(const TableName table, regions.TableOf(request.region().value()));
  std::vector<Need> needs{Need::AnywhereIn(table, kCreateOrAdmin)};
  for (const auto& source : request.family_path()) {
    needs.push_back(Need::ToChange(kCreateOrAdmin, AccessScope::Table(table, source.family()), source.path()));
  }
  return needs;
}

}  // namespace

void AddBulkLoadCalls(const RegionFinder& regions, Service& service) {
  service.Add<pb::BulkLoadHFileRequest, pb::BulkLoadHFileResponse>(
      "BulkLoadHFile", std::bind_front(NeedsOfLoad, regions),
      [regions](const auto& request, auto& response, const Call& call) -> Status {
        ASSIGN_OR_RETURN(const auto hosted, regions.ForWriting(request.region().value()));
        ASSIGN_OR_RETURN(const bool loaded, BulkLoad(regions.server, *hosted, request, call));
        response.set_loaded(loaded);
        return {};
      });
  const auto of_table = [regions](const pb::PrepareBulkLoadRequest& request) -> StatusOr<Need> {
    ASSIGN_OR_RETURN(TableName table, regions.TableOf(request.region().value()));
    return Need::AnywhereIn(std::move(table), kCreateOrAdmin);
  };
  // HBase's token names a folder that holds the files meanwhile. Here there is none to make or to clean up.
  service.Add<pb::PrepareBulkLoadRequest, pb::PrepareBulkLoadResponse>(
      "PrepareBulkLoad", of_table, [regions](const auto&, auto& response) {
        response.set_bulk_token(regions.server.runtime().random.HexId());
        return Status();
      });
  service.Add<pb::PrepareBulkLoadRequest, pb::EmptyMsg>("CleanupBulkLoad", of_table,
                                                        [](const auto&, auto&) { return Status(); });
}

}  // namespace kasatka
