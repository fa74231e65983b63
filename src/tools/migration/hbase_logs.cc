#include "tools/migration/hbase_logs.h"

#include "base/plural.h"
#include "base/text.h"
#include "fs/files.h"
#include "model/paths.h"
#include "proto/convert.h"
#include "proto/hbase_root.pb.h"
#include "tools/migration/hbase_store.h"

namespace kasatka::migration {
namespace {

constexpr const char* kServerLogs = "WALs";
constexpr std::string_view kMarkerEnd = ".seqid";

std::string EditsPath(const RegionInfo& region) { return JoinPath(RegionPath(region), "recovered.edits"); }

// Without Hadoop's checksum files.
// What a region has in recovered.edits, as sequence ids. Each is -1 if there is none.
struct Edits {
  int64_t flushed = -1;  // From the marker that each opening and closing leaves. All up to it is in store files.
  int64_t last = -1;     // A file of edits is named after its last.
};

StatusOr<Edits> ListEdits(FileSystem& fs, const RegionInfo& region) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListVisible(fs, EditsPath(region)));
  Edits edits;
  for (const std::string& name : names) {
    const std::optional<int64_t> number = ParseInteger(name.substr(0, name.size() - kMarkerEnd.size()));
    if (name.ends_with(kMarkerEnd)) edits.flushed = std::max(edits.flushed, number.value_or(-1));
    edits.last = std::max(edits.last, ParseInteger(name).value_or(-1));  // HBase ignores other names too.
  }
  return edits;
}

// The others move regions, flush them or take snapshots, and leave the tables as they are.
bool ChangesTables(std::string_view name) {
  if (name.starts_with("Flush") || name.starts_with("Reopen")) return false;
  return name.contains("Table") || name.contains("Namespace") || name.starts_with("Truncate") ||
         name.starts_with("CloneSnapshot") || name.starts_with("RestoreSnapshot");
}

}  // namespace

StatusOr<HBaseLogs> HBaseLogs::Find(const Root& root, const Config& config) {
  HBaseLogs found(root);
  ASSIGN_OR_RETURN(found.master_data_, Root::Find(JoinPath(root.url(), "MasterData"), config));
  const auto setting = config.find(kFolderKey);
  if (setting == config.end() || setting->second.empty()) return found;
  ASSIGN_OR_RETURN(found.elsewhere_, Root::Find(setting->second, config));
  if (found.elsewhere_->exists()) return found;
  return Error(Code::kInvalidArgument, "hbase.wal.dir is {}, but there is no such folder", found.elsewhere_->name());
}

void HBaseLogs::CheckServers(Findings& findings) const {
  findings.AddFailure("HBase's logs", CheckServerLogs(findings));
  findings.AddFailure("HBase's procedures", CheckProcedures(findings));
}

// A region server that stops cleanly moves all its logs to oldWALs.
Status HBaseLogs::CheckServerLogs(Findings& findings) const {
  FileSystem& fs = logs().fs();
  // The markers cannot stand in for it: a start after a clean stop leaves them as they were.
  if (fs.List(kServerLogs).status().code() == Code::kFileNotFound) {
    findings.Add(Remedy::kFindLogs, fmt::format("{} has no folder {}. Make one only if the original holds no file",
                                                logs().name(), kServerLogs));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> servers, ListVisible(fs, kServerLogs));
  for (const std::string& server : servers) {
    const std::string folder = JoinPath(kServerLogs, server);
    const StatusOr<std::vector<std::string>> files = ListVisible(fs, folder);
    if (files.ok() && files->empty()) continue;
    findings.Add(Remedy::kStopCleanly,
                 fmt::format("{}/{} has {}", logs().name(), Printable(folder),
                             files.ok() ? CountOf(files->size(), "unreplayed log") : "what may be unreplayed logs"));
  }
  return {};
}

// The master's own log stays after any stop, but a clean one flushes it first.
Status HBaseLogs::CheckProcedures(Findings& findings) const {
  if (!master_data_->exists()) return {};  // Before HBase 2.3.
  const RegionInfo store(*TableName::Make("master", "store"), "", "", 1);
  ASSIGN_OR_RETURN(Rows rows, ReadHBaseRows(master_data_->fs(), store, "proc"));
  for (auto& [row, columns] : rows) {
    pb::Procedure procedure;
    if (!Parse(columns["d"], procedure)) return Error(Code::kCorruption, "one in MasterData makes no sense");
    const std::string name = procedure.class_name().substr(procedure.class_name().rfind('.') + 1);
    if (procedure.state() == pb::SUCCESS || procedure.state() == pb::ROLLEDBACK || !ChangesTables(name)) continue;
    findings.Add(Remedy::kStopCleanly,
                 fmt::format("the master has not finished {}, with the id {}", Printable(name), procedure.proc_id()));
  }
  return {};
}

Status HBaseLogs::CheckRegion(const RegionInfo& region, const TableSchema& schema, Findings& findings) const {
  const auto add = [&](const Root& root, const std::string& path) {
    findings.Add(Remedy::kStopCleanly, fmt::format("table {}: {}/{} has unreplayed edits; if the table is disabled, "
                                                   "enable it",
                                                   region.table().name(), root.name(), Printable(path)));
  };
  for (const Root* root : {&root_, &logs()}) {
    ASSIGN_OR_RETURN(const Edits edits, ListEdits(root->fs(), region));
    if (edits.last > edits.flushed) add(*root, EditsPath(region));
  }
  for (const FamilySchema& family : schema.families) {
    const std::string path = JoinPath(RegionPath(region), JoinPath(family.name, "recovered.hfiles"));
    ASSIGN_OR_RETURN(const std::vector<std::string> files, ListVisible(root_.fs(), path));
    if (!files.empty()) add(root_, path);
  }
  return {};
}

// An opening marks the last id that was used before it. A clean close flushes, logs the event under a new id, and marks
// that; an abort marks nothing.
Status HBaseLogs::CheckClosedAfter(const RegionInfo& region, int64_t sequence_id, Findings& findings) const {
  for (const Root* root : {&logs(), &root_}) {  // Early releases of HBase 2 kept the markers with the data.
    ASSIGN_OR_RETURN(const Edits edits, ListEdits(root->fs(), region));
    if (edits.flushed > sequence_id) return {};
  }
  findings.Add(Remedy::kFindLogs,
               fmt::format("table {}: {}/{} has no marker of a close after sequence id {}", region.table().name(),
                           logs().name(), Printable(EditsPath(region)), sequence_id));
  return {};
}

StatusOr<std::vector<std::string>> HBaseLogs::Fingerprint() const {
  std::vector<std::string> all;
  for (const std::string& path : {std::string(kServerLogs), EditsPath(RegionInfo::Meta())}) {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListVisible(logs().fs(), path));
    all.insert(all.end(), names.begin(), names.end());
  }
  return all;
}

}  // namespace kasatka::migration
