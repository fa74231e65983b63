#include "rpc/cell_compression.h"

#include "base/byte_reader.h"
#include "proto/rpc.pb.h"
#include "rpc/framing.h"

namespace kasatka {

CompressingOutlet::CompressingOutlet(Outlet& connection, const CellCompressor& compressor)
    : connection_(connection), compressor_(compressor) {
  caller = connection.caller;
}

void CompressingOutlet::Send(std::string_view head, std::string_view cells) {
  if (cells.empty()) return connection_.Send(head);
  ByteReader in(head.substr(sizeof(uint32_t)));
  pb::ResponseHeader header;
  KASATKA_CHECK(Parse(in.Delimited(), header));

  Buffer compressed;
  compressor_.compress(cells, compressed);
  header.mutable_cell_block_meta()->set_length(static_cast<uint32_t>(compressed.size()));
  Buffer new_head;
  AppendFrameHead(header, nullptr, in.rest().size() + compressed.size(), new_head);
  new_head.Append(in.rest());
  connection_.Send(new_head.view(), compressed.view());
}

}  // namespace kasatka
