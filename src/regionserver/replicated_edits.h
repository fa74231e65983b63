#pragma once

#include <map>
#include <vector>

#include "regionserver/region_server.h"
#include "rpc/call.h"

namespace kasatka {

// Changes that another cluster has made, in its order. Each is atomic, and has its timestamps already.
using ReplicatedEdits = std::vector<Cells>;

// The edits of a ReplicateWALEntry, less HBase's markers. They view the call. Refuses what we cannot honour.
StatusOr<std::map<TableName, ReplicatedEdits>> DecodeReplicatedEdits(const Call& call);

// May wait. They are safe once the server has written them, even if the table asks for no log. After a failure the
// first few may have been applied.
Status ApplyReplicatedEdits(RegionServer& server, HostedRegion& hosted, const ReplicatedEdits& edits);

// Cuts cells wherever `belong_together` fails of two neighbours, and visits each run with its first cell.
template <typename Predicate, typename Visit>
Status ForEachRun(Cells cells, const Predicate& belong_together, const Visit& visit) {
  const auto start_of = [&](const Cells::Iterator& cell) {
    return cell == Cells::end() ? cells.bytes().end() : cell->key_value - sizeof(uint32_t);
  };
  for (auto next = cells.begin(); next != Cells::end();) {
    const Cells::Iterator first = next;
    while (++next != Cells::end() && belong_together(*first, *next)) {
    }
    RETURN_IF_ERROR(visit(*first, Cells(std::string_view(start_of(first), start_of(next)))));
  }
  return {};
}

}  // namespace kasatka
