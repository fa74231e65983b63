#include "regionserver/row_operations.h"

#include "region/scanner.h"
#include "regionserver/read_watch.h"

namespace kasatka {

Status RunGet(RegionServer& server, RegionContents& contents, Snapshot snapshot, const pb::Get& get,
              const CellGuard& guard, Buffer& block, Loans& loans, pb::Result& result) {
  const Call& call = guard.call();
  ASSIGN_OR_RETURN(Query query, DecodeGet(get));
  RETURN_IF_ERROR(guard.Narrow(contents.table(), query));
  const size_t start = block.size();
  const GetWatch watch(server.workloads(), contents, get, query);
  ASSIGN_OR_RETURN(const uint32_t count,
                   ReadOneRow(contents, server.runtime().clock, std::move(snapshot), std::move(query), call.blocking,
                              call.tags(), block, call.Lending(loans)));
  server.maintenance().AfterRequest(contents, get.row());
  watch.AfterReply(call.reply.outlet(), Cells(block.view().substr(start)), count);
  if (get.existence_only()) {
    block.Truncate(start);
    loans.Truncate(start);
    result.set_exists(count > 0);
  } else {
    EncodeResult(call.encoding, block, start, result);
  }
  return {};
}

StatusOr<bool> RunWrite(RegionServer& server, HostedRegion& hosted, const DecodedWrite& write, const CellGuard& guard,
                        CellEncoding encoding, Buffer& block, pb::Result& result) {
  RETURN_IF_ERROR(guard.CheckWrite(hosted.region->table(), write.View(), CellGuard::Conditions::kOfCheckAndMutate));
  WriteResult written;
  RETURN_IF_ERROR(server.Write(hosted, write.View(), guard.call().blocking, written));
  if (!written.cells.empty()) {
    const size_t start = block.size();
    block.Append(written.cells.view());
    EncodeResult(encoding, block, start, result);
  }
  return written.conditions_met;
}

}  // namespace kasatka
