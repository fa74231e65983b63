#include "regionserver/replicated_edits.h"

#include "base/cork.h"
#include "model/cell_security.h"
#include "proto/replication.pb.h"

namespace kasatka {
namespace {

constexpr std::string_view kMarkerFamily = "METAFAMILY";
constexpr std::string_view kBulkLoadQualifier = "HBASE::BULK_LOAD";

// Other writers' records wait in the log for as long as a run takes.
constexpr size_t kBytesPerRun = 256 * kKiB;

bool IsMarker(const Cell& cell) { return cell.family == kMarkerFamily; }

Status RefuseBulkLoad(const Cell& marker) {
  if (marker.qualifier != kBulkLoadQualifier) return {};
  pb::BulkLoadDescriptor load;
  if (Parse(marker.value, load) && !load.replicate()) return {};
  return Error(Code::kUnsupported,
               "Kasatka does not support replicated bulk loads; remove the peer, and begin again from a new "
               "snapshot when no bulk load is due");
}

Status AddEntry(Cells cells, ReplicatedEdits& edits) {
  bool has_markers = false;
  for (const Cell& cell : cells) {
    if (!cell.tags.empty()) RETURN_IF_ERROR(RefuseSecurityTags(cell.tags));
    if (IsMarker(cell)) RETURN_IF_ERROR(RefuseBulkLoad(cell));
    has_markers |= IsMarker(cell);
  }
  if (!has_markers) {
    if (!cells.empty()) edits.push_back(cells);
    return {};
  }
  const auto are_alike = [](const Cell& a, const Cell& b) { return IsMarker(a) == IsMarker(b); };
  return ForEachRun(cells, are_alike, [&](const Cell& first, Cells run) {
    if (!IsMarker(first)) edits.push_back(run);
    return Status();
  });
}

class Applier {
 public:
  Applier(RegionServer& server, HostedRegion& hosted)
      : server_(server),
        hosted_(hosted),
        durability_(std::max(hosted.region->table().durability, Durability::kSyncWal)) {}

  // Takes edits off the front, and gives the log one write for them all.
  Status ApplyRun(std::span<const Cells>& edits) {
    const Cork cork;
    for (size_t bytes = 0; !edits.empty() && bytes < kBytesPerRun; edits = edits.subspan(1)) {
      RETURN_IF_ERROR(Apply(edits.front(), Blocking::kForbidden));
      bytes += edits.front().bytes().size();
    }
    return {};
  }

  Status Apply(Cells edit, Blocking blocking) {
    const auto are_one_mutation = [](const Cell& a, const Cell& b) {
      return IsDelete(a.type) == IsDelete(b.type) && SameBytes(a.row, b.row);
    };
    mutations_.clear();
    RETURN_IF_ERROR(ForEachRun(edit, are_one_mutation, [&](const Cell& first, Cells cells) {
      mutations_.push_back({.type = IsDelete(first.type) ? MutationType::kDelete : MutationType::kPut,
                            .row = first.row,
                            .cells = cells,
                            .durability = durability_});
      return Status();
    }));
    return server_.Write(hosted_, {.mutations = mutations_}, blocking, result_);
  }

 private:
  RegionServer& server_;
  HostedRegion& hosted_;
  const Durability durability_;
  std::vector<Mutation> mutations_;
  WriteResult result_;
};

}  // namespace

StatusOr<std::map<TableName, ReplicatedEdits>> DecodeReplicatedEdits(const Call& call) {
  pb::ReplicateWALEntryRequest request;
  RETURN_IF_ERROR(call.Parse(request));
  std::map<TableName, ReplicatedEdits> tables;
  auto table = tables.end();
  std::string_view rest = call.cell_block;
  for (const pb::WALEntry& entry : request.entry()) {
    if (table == tables.end() || table->first.name() != entry.key().table_name()) {
      ASSIGN_OR_RETURN(TableName name, TableName::Parse(entry.key().table_name()));
      table = tables.try_emplace(std::move(name)).first;
    }
    ASSIGN_OR_RETURN(const Cells cells, TakeCells(rest, entry.associated_cell_count()));
    if (const Status added = AddEntry(cells, table->second); !added.ok()) {
      return added.WithContext("table " + table->first.name());
    }
  }
  if (!rest.empty()) return Error(Code::kInvalidArgument, "the cell block has cells that belong to no entry");
  std::erase_if(tables, [](const auto& each) { return each.second.empty(); });
  return tables;
}

Status ApplyReplicatedEdits(RegionServer& server, HostedRegion& hosted, const ReplicatedEdits& edits) {
  Applier applier(server, hosted);
  for (std::span<const Cells> rest = edits; !rest.empty();) {
    Status status = applier.ApplyRun(rest);
    if (status.code() == Code::kWouldBlock) {
      status = applier.Apply(rest.front(), Blocking::kAllowed);  // With no cork, since a flush waits for the log.
      rest = rest.subspan(1);
    }
    RETURN_IF_ERROR(status);
  }
  return {};
}

}  // namespace kasatka
