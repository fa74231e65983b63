#pragma once

#include <string_view>

#include "model/mutation.h"
#include "model/query.h"
#include "proto/client.pb.h"
#include "rpc/call.h"

namespace kasatka {

// Between ClientService's messages and the model.

StatusOr<Query> DecodeGet(const pb::Get& get);
StatusOr<Query> DecodeScan(const pb::Scan& scan);

// Its cells are the next in `cell_block`, which is moved past them; or, if they came as messages, are put in
// `storage`. The result views both, and `proto`.
StatusOr<Mutation> DecodeMutation(const pb::MutationProto& proto, std::string_view& cell_block, Buffer& storage);

// Describes the cells of `block` from `start` on. Unless the client takes cell blocks, moves them into the message.
void EncodeResult(CellEncoding encoding, Buffer& block, size_t start, pb::Result& result);
void EncodeCell(const Cell& cell, pb::Cell& out);

void EncodeException(const Status& status, pb::NameBytesPair& out);

}  // namespace kasatka
