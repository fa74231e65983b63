#include "fs/hdfs/wire.h"

#include "base/byte_reader.h"

namespace kasatka::hdfs {
namespace {

constexpr uint16_t kDataTransferVersion = 28;
constexpr size_t kMaxLengthBytes = 3;  // Which allows 2 MB, far more than any answer.

}  // namespace

void AppendOperation(Operation operation, const Message& request, Buffer& out) {
  out.AppendBigEndian(kDataTransferVersion);
  out.AppendBigEndian(std::to_underlying(operation));
  AppendDelimited(request, out);
}

void FillHeader(const wire::LocatedBlock& block, const std::string& client_name, wire::ClientOperationHeader& header) {
  *header.mutable_base_header()->mutable_block() = block.b();
  *header.mutable_base_header()->mutable_token() = block.block_token();
  header.set_client_name(client_name);
}

Status ReadDelimited(Socket& socket, Instant deadline, Buffer& scratch, Message& message) {
  scratch.Clear();
  do {
    if (scratch.size() == kMaxLengthBytes) return NotDataTransfer();
    RETURN_IF_ERROR(socket.Read({scratch.Extend(1), 1}, deadline));
  } while ((scratch.view().back() & 0x80) != 0);
  const size_t length = ByteReader(scratch.view()).Varint();
  scratch.Clear();
  RETURN_IF_ERROR(socket.Read({scratch.Extend(length), length}, deadline));
  return Parse(scratch.view(), message) ? Status() : NotDataTransfer();
}

Status ReadAnswer(Socket& socket, Instant deadline, Buffer& scratch, wire::BlockOpResponse& answer) {
  RETURN_IF_ERROR(ReadDelimited(socket, deadline, scratch, answer));
  if (!answer.has_status()) return NotDataTransfer();
  if (answer.status() == wire::SUCCESS) return {};
  return Error(Code::kIoError, "it answers {} {}", wire::Status_Name(answer.status()), Printable(answer.message()));
}

Status NotDataTransfer() { return Error(Code::kIoError, "its answer breaks HDFS's protocol"); }

}  // namespace kasatka::hdfs
