#include "tools/migration/root.h"

#include <filesystem>

#include "base/bytes.h"
#include "fs/existing_root.h"
#include "fs/local_file.h"
#include "fs/local_file_system.h"
#include "fs/root.h"

namespace kasatka::migration {
namespace {

StatusOr<hdfs::Url> ToUrl(const std::string& place) {
  hdfs::Url url{.path = place};
  if (!place.starts_with('/') && place.contains(":/")) {
    ASSIGN_OR_RETURN(url, hdfs::Url::Parse(place));
    if (url.scheme == "hdfs") return url;
    if (url.scheme != "file" || !url.authority.empty()) {
      return Error(Code::kUnsupported, "{} is none of a path, file:///PATH and hdfs://HOST/PATH", Printable(place));
    }
  }
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(url.path, error);
  const std::filesystem::path resolved = error ? absolute : std::filesystem::weakly_canonical(absolute, error);
  if (error) return SystemError("find", Printable(place), error.value());
  return hdfs::Url::Parse(resolved.native());
}

// One HDFS has many names, so those are not compared.
bool IsWithin(const Root& inner, const Root& outer) {
  return inner.is_local() == outer.is_local() && inner.path() != outer.path() &&
         (outer.path() == "/" || inner.path().starts_with(outer.path() + "/"));
}

}  // namespace

StatusOr<std::unique_ptr<Root>> Root::Find(const std::string& place, const Config& config) {
  ASSIGN_OR_RETURN(hdfs::Url url, ToUrl(place));
  std::unique_ptr<Root> root(new Root(std::move(url), config));
  StatusOr<std::unique_ptr<FileSystem>> fs =
      root->is_local()
          ? OpenExistingDirectory(root->path(), root->threads_)
          : hdfs::OpenExistingRoot(root->url_, root->config_, SystemClock(), root->random_, root->threads_);
  if (fs.status().code() == Code::kFileNotFound) return root;
  ASSIGN_OR_RETURN(root->fs_, std::move(fs));
  ASSIGN_OR_RETURN(root->kind_, KindOfRoot(*root->fs_));
  return root;
}

Status Root::Make() {
  if (exists()) return {};
  ASSIGN_OR_RETURN(fs_, OpenSharedRoot(url(), config_, SystemClock(), random_, threads_));
  return {};
}

Status Root::MakeAndLock() {
  if (!is_local()) return Make();
  ASSIGN_OR_RETURN(fs_, LockLocalDirectory(path(), threads_));
  return {};
}

std::string Root::name() const { return Printable(url()); }

StatusOr<Route> Route::Find(const CopyOptions& options, const Config& config) {
  if (options.from.empty() || options.to.empty()) return Error(Code::kInvalidArgument, "--from and --to are required");
  Route route;
  ASSIGN_OR_RETURN(route.from, Root::Find(options.from, config));
  if (!route.from->exists()) return Error(Code::kInvalidArgument, "there is no folder {}", route.from->name());
  ASSIGN_OR_RETURN(route.to, Root::Find(options.to, config));
  if (route.from->url() == route.to->url()) return Error(Code::kInvalidArgument, "--from and --to are one folder");
  for (const auto& [inner, outer] : {std::pair(route.to.get(), route.from.get()), {route.from.get(), route.to.get()}}) {
    if (!IsWithin(*inner, *outer)) continue;
    return Error(Code::kInvalidArgument, "{} is inside {}; choose a folder beside it", inner->name(), outer->name());
  }
  return route;
}

}  // namespace kasatka::migration
