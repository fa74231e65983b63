#pragma once

#include <string>

#include "base/buffer.h"
#include "net/socket.h"
#include "proto/convert.h"
#include "proto/hdfs.pb.h"

namespace kasatka::hdfs {

namespace wire = pb::hdfs;

enum class Operation : uint8_t { kWriteBlock = 80, kReadBlock = 81 };

// What begins each operation on a DataNode.
void AppendOperation(Operation operation, const Message& request, Buffer& out);
void FillHeader(const wire::LocatedBlock& block, const std::string& client_name, wire::ClientOperationHeader& header);

// Reads a message that follows its length. `scratch` only saves allocations.
Status ReadDelimited(Socket& socket, Instant deadline, Buffer& scratch, Message& message);

// Reads the answer to an operation. A refusal is kIoError.
Status ReadAnswer(Socket& socket, Instant deadline, Buffer& scratch, wire::BlockOpResponse& answer);

Status NotDataTransfer();

}  // namespace kasatka::hdfs
