#pragma once

#include "model/loans.h"
#include "proto/client.pb.h"
#include "regionserver/cell_guard.h"
#include "regionserver/client_codec.h"
#include "regionserver/region_finder.h"
#include "rpc/call.h"

namespace kasatka {

// What Get, Mutate and Multi share. Each appends the cells that it returns to `block`, and nothing if it fails.

Status RunGet(RegionServer& server, RegionContents& contents, Snapshot snapshot, const pb::Get& get,
              const CellGuard& guard, Buffer& block, Loans& loans, pb::Result& result);

// Returns whether its conditions were met. Reply only once the server has written it, even if they were not.
StatusOr<bool> RunWrite(RegionServer& server, HostedRegion& hosted, const DecodedWrite& write, const CellGuard& guard,
                        CellEncoding encoding, Buffer& block, pb::Result& result);

// Sends the reply once every write so far is safe. `response` points to a message, and `subject` is a CallDescriber;
// both hold what they need.
template <typename Response, typename Subject>
void ReplyWhenWritten(RegionServer& server, Call& call, Response response, Buffer block, Subject subject) {
  server.WhenWritten([reply = std::move(call.reply), response = std::move(response), block = std::move(block),
                      subject = std::move(subject)](const Status& status) {
    status.ok() ? reply.Send(*response, block.view(), subject) : reply.Fail(status);
  });
}

}  // namespace kasatka
