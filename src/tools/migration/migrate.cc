#include "tools/migration/migrate.h"

#include "base/plural.h"
#include "fs/files.h"
#include "tools/migration/survey.h"
#include "tools/migration/takeover.h"

namespace kasatka::migration {
namespace {

constexpr std::string_view kHowToSkip = "--skip-table and --skip-snapshot leave a table or a snapshot behind.";

Status CheckSource(const Root& source) {
  if (source.kind() == RootKind::kHBase) return {};
  std::string hint = "--from needs the folder that hbase.rootdir names";
  if (source.kind() == RootKind::kKasatka) hint = "it is already Kasatka's";
  if (source.kind() == RootKind::kSnapshots) hint = "it has only snapshots, which `kasatka copy-snapshot` takes";
  if (source.fs().Open("hbase/hbase.version").ok()) hint = fmt::format("try {}/hbase", source.name());
  return Error(Code::kInvalidArgument, "{} is not HBase's root directory, as it has no hbase.version: {}",
               source.name(), hint);
}

std::string Summary(const Plan& plan) {
  return fmt::format("{}, {} and {}", CountOf(plan.catalog.tables.size(), "table"),
                     CountOf(plan.regions.size(), "region"), CountOf(plan.snapshots.size(), "snapshot"));
}

}  // namespace

Status Migrate(const MigrateOptions& options, const Config& config) {
  WarnOfUnusedSettings(options, HBaseLogs::kFolderKey);
  ASSIGN_OR_RETURN(const Route route, Route::Find(options, config));
  RETURN_IF_ERROR(CheckSource(*route.from));
  FileSystem& source = route.from->fs();
  ASSIGN_OR_RETURN(const std::string source_id, ReadFile(source, "hbase.id"));
  Takeover takeover(*route.to, source_id);
  RETURN_IF_ERROR(takeover.Check());

  ASSIGN_OR_RETURN(const HBaseLogs logs, HBaseLogs::Find(*route.from, config));
  ASSIGN_OR_RETURN(const auto logs_before, logs.Fingerprint());
  Findings findings;
  Cargo cargo(route, options.never_link ? Linking::kNever : Linking::kWherePossible);
  ASSIGN_OR_RETURN(const Plan plan, Survey(source, logs, options, cargo, findings));
  cargo.Check(options.no_verify ? Scrutiny::kOfTags : Scrutiny::kOfEveryBlock, findings);
  RETURN_IF_ERROR(findings.Report(findings.Has(Remedy::kFindLogs) ? "" : kHowToSkip));

  if (!options.dry_run) {
    ASSIGN_OR_RETURN(Staging staging, takeover.Begin());
    if (options.never_link) RETURN_IF_ERROR(takeover.DropLinks());
    RETURN_IF_ERROR(cargo.Deliver(staging));
    ASSIGN_OR_RETURN(const auto logs_after, logs.Fingerprint());
    if (logs_after != logs_before) {
      return Error(Code::kInvalidArgument, "HBase has run meanwhile. Stop it and run this again, to copy what is new");
    }
    RETURN_IF_ERROR(takeover.Finish(plan));
  }
  fmt::print("{} {} to {}; {}\n", options.dry_run ? "would migrate" : "migrated", Summary(plan), route.to->name(),
             cargo.Summary());
  return {};
}

}  // namespace kasatka::migration
