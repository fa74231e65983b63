#include "coordination/table_mirror.h"

#include "base/bytes.h"
#include "base/logging.h"

namespace kasatka {
namespace {

// A read is much cheaper than a write, and a new master finds nearly all as they should be.
Status WriteIfDifferent(ZooKeeper& session, const std::string& path, const std::string& data) {
  const StatusOr<std::optional<std::string>> found = session.Read(path);
  Status status = found.ok() && *found != data ? session.Publish(path, data) : found.status();
  if (status.ok() || status.code() == Code::kUnavailable) return status;
  // Such as for a name that ZooKeeper does not allow. It must not hold up the other tables.
  LogWarning("HBase's 1.x clients will not find the state in {}: {}", Printable(path), status.message());
  return {};
}

}  // namespace

void TableMirror::Want(TableStates states) {
  const MutexLock lock(mu_);
  wanted_ = std::move(states);
}

Status TableMirror::Update(ZooKeeper& session, const Znodes& znodes) {
  const MutexLock lock(mu_);
  if (!wanted_) return {};
  if (!written_) {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, session.Children(znodes.Tables()));
    written_.emplace();
    for (const std::string& name : names) written_->emplace(name, std::nullopt);
  }
  for (const auto& [name, state] : *wanted_) {
    std::optional<TableState>& written = (*written_)[name];
    if (written == state) continue;
    written.reset();
    RETURN_IF_ERROR(WriteIfDifferent(session, znodes.Table(name), Znodes::TableData(state)));
    written = state;
  }
  for (auto entry = written_->begin(); entry != written_->end();) {
    if (wanted_->contains(entry->first)) {
      ++entry;
      continue;
    }
    entry->second.reset();
    if (Status removed = session.Remove(znodes.Table(entry->first)); removed.code() == Code::kUnavailable)
      return removed;
    entry = written_->erase(entry);
  }
  return {};
}

}  // namespace kasatka
