// What a client sends to the RPC port. Behind the framing is a service that only echoes, or the real ClientService
// and the half of a replication sink that writes.

#include <set>

#include "base/byte_reader.h"
#include "filter/language.h"
#include "fuzz/support/conversation.h"
#include "fuzz/support/sample_cells.h"
#include "fuzz/support/server.h"
#include "proto/client.pb.h"
#include "proto/replication.pb.h"
#include "proto/rpc.pb.h"
#include "regionserver/cell_compressors.h"
#include "regionserver/client_service.h"
#include "regionserver/replicated_edits.h"
#include "rpc/framing.h"
#include "rpc/server.h"
#include "security/authenticator.h"

namespace kasatka::fuzz {
namespace {

constexpr size_t kMaxRequestBytes = 1024;
constexpr const char* kEchoService = "Echo";
constexpr const char* kClientService = "ClientService";

Service MakeEchoService() {
  const auto echo = [](Call& call) {
    pb::Cursor message;
    RETURN_IF_ERROR(call.Parse(message));
    call.reply.Send(message, call.cell_block);
    return Status();
  };
  Service service;
  service.Add("OnLoop", Need::Nothing(), Lane::kRead, echo);
  service.Add("OnWorker", Need::Nothing(), Lane::kAdmin, echo);
  return service;
}

Transcript Talk(const char* name, Service service, std::string_view bytes, size_t piece_bytes, ManualExecutor& workers,
                CellCompressors compressors) {
  const FakeClock clock;
  CallQueue queue(workers, clock, kMiB);
  CallMeter meter(clock, {.slow_call_time = Milliseconds(-1), .large_reply_bytes = 0});  // So that each is described.
  const Authenticator authenticator;
  RpcServer server{.clock = clock,
                   .meter = meter,
                   .authenticator = authenticator,
                   .queues = {&queue, &queue, &queue},
                   .max_request_bytes = kMaxRequestBytes,
                   .cluster = [] { return ClusterView{"id"}; }};
  server.compressors = std::move(compressors);
  server.services.emplace(name, std::move(service));
  return Converse(std::bind_front(&RpcServer::NewConversation, &server), bytes, piece_bytes, workers);
}

Transcript TalkTo(Server& server, std::string_view bytes, size_t piece_bytes) {
  Service service = MakeClientService({server.region_server()});
  service.Add("Replicate", Need::Nothing(), Lane::kAdmin, [&](Call& call) {
    ASSIGN_OR_RETURN(const auto tables, DecodeReplicatedEdits(call));
    for (const auto& [table, edits] : tables) {
      RETURN_IF_ERROR(ApplyReplicatedEdits(server.region_server(), server.hosted(), edits));
    }
    call.reply.Send(pb::Cursor());
    return Status();
  });
  // Without compressors, since the cells of its replies are checked as they are sent.
  return Talk(kClientService, std::move(service), bytes, piece_bytes, server.executor(), {});
}

struct Replies {
  bool operator==(const Replies&) const = default;

  std::multiset<std::string> frames;
  std::multiset<uint32_t> ids;
};

Replies RepliesIn(std::string_view sent, bool has_real_cells) {
  Replies replies;
  for (ByteReader in(sent); !in.empty();) {
    const std::string_view bytes = in.Bytes(in.BigEndian<uint32_t>());
    if (bytes.empty() && in.BigEndian<int32_t>() < 0) continue;  // The answer to SASL.
    ByteReader frame(bytes);
    pb::ResponseHeader header;
    Require(Parse(frame.Delimited(), header) && header.has_call_id(), "each reply has a header");
    if (!header.has_exception()) frame.Delimited();
    std::string_view cells = frame.Bytes(header.cell_block_meta().length());
    Require(frame.ok() && frame.empty(), "each reply fills its frame");
    while (has_real_cells && !cells.empty()) Must(TakeCells(cells, 1));
    replies.frames.emplace(bytes);
    replies.ids.insert(header.call_id());
  }
  return replies;
}

// For a plain connection that stays open.
void CheckEachCallIsAnswered(std::string_view input, const Transcript& transcript, const Replies& replies) {
  ByteReader in(input);
  if (transcript.closed || in.Bytes(kPreambleLength) != std::string(kRpcMagic) + kRpcVersion + kSimpleAuthentication) {
    return;
  }
  std::multiset<uint32_t> ids;
  for (bool has_header = false; !in.empty();) {
    const auto length = in.BigEndian<uint32_t>();
    if (length == UINT32_MAX) continue;  // A ping.
    ByteReader frame(length > kMaxRequestBytes ? in.rest().substr(0, length) : in.Bytes(length));
    if (!in.ok()) break;
    if (length > kMaxRequestBytes) in.Bytes(length);  // Which is refused as soon as its header has come.
    pb::RequestHeader header;
    if (std::exchange(has_header, true) && Parse(frame.Delimited(), header) && frame.ok()) ids.insert(header.call_id());
  }
  Require(replies.ids == ids, "each call is answered once");
}

void Run(std::string_view input) {
  const size_t piece_bytes = 1 + Choose(input, 256);
  if (input.contains(kClientService)) {
    Server server;
    Must(server.Open());
    const Transcript transcript = TalkTo(server, input, 8 * piece_bytes);
    CheckEachCallIsAnswered(input, transcript, RepliesIn(transcript.sent, true));
    return server.FlushAndCompare();
  }
  ManualExecutor workers;
  const Transcript whole = Talk(kEchoService, MakeEchoService(), input, SIZE_MAX, workers, HadoopCellCompressors());
  const Transcript pieces = Talk(kEchoService, MakeEchoService(), input, piece_bytes, workers, HadoopCellCompressors());
  const Replies replies = RepliesIn(whole.sent, false);
  CheckEachCallIsAnswered(input, whole, replies);
  Require(pieces.closed == whole.closed && RepliesIn(pieces.sent, false) == replies,
          "it does not matter in what pieces the bytes arrive");
}

std::string Greeting(const char* service, std::string_view codec, const std::string& authentication = "P",
                     const std::string& compressor = "") {
  pb::ConnectionHeader header;
  if (!compressor.empty()) header.set_cell_block_compressor_class(compressor);
  header.set_service_name(service);
  header.set_cell_block_codec_class(std::string(codec));
  return Choices(5).append(kRpcMagic) + kRpcVersion + authentication + AfterItsLength(header.SerializeAsString());
}

std::string CallOf(const char* method, const Message& request, std::string_view cells = {}) {
  pb::RequestHeader header;
  header.set_call_id(request.ByteSizeLong());
  header.set_method_name(method);
  header.set_request_param(true);
  header.mutable_cell_block_meta()->set_length(cells.size());
  Buffer out;
  AppendFrameHead(header, &request, cells.size(), out);
  return std::string(out.view()).append(cells);
}

template <typename Request>
Request ToRegion() {
  Request request;
  request.mutable_region()->set_value(Server::Info().encoded_name());
  return request;
}

pb::MutationProto MutationOf(pb::MutationProto::MutationType type) {
  pb::MutationProto mutation;
  mutation.set_row("a");
  mutation.set_mutate_type(type);
  mutation.set_nonce(type);
  mutation.add_column_value()->set_family("g");
  mutation.mutable_column_value(0)->add_qualifier_value()->set_value(ToBigEndian(int64_t{1}));
  return mutation;
}

// Each Server gives the same.
uint64_t FirstScannerId() {
  auto open = ToRegion<pb::ScanRequest>();
  open.mutable_scan();
  Server server;
  Must(server.Open());
  const Transcript transcript = TalkTo(server, Greeting(kClientService, "").substr(1) + CallOf("Scan", open), SIZE_MAX);
  ByteReader frame(std::string_view(transcript.sent).substr(4));
  frame.Delimited();
  pb::ScanResponse response;
  Require(Parse(frame.Delimited(), response) && response.has_scanner_id(), "a scanner opens");
  return response.scanner_id();
}

// Calls that are worth making once the row "a" is there.
Inputs ClientCalls() {
  auto get = ToRegion<pb::GetRequest>();
  get.mutable_get()->set_row("a");
  get.mutable_get()->add_column()->set_family("f");
  get.mutable_get()->mutable_time_range()->set_to(3);

  auto scan = ToRegion<pb::ScanRequest>();
  const SerializedObject filter = Must(ParseFilterString("ColumnPrefixFilter('x')"));
  scan.mutable_scan()->mutable_filter()->set_name(filter.class_name);
  scan.mutable_scan()->mutable_filter()->set_serialized_filter(filter.bytes);
  scan.mutable_scan()->set_max_versions(3);
  scan.mutable_scan()->set_batch_size(1);
  scan.set_number_of_rows(1);
  pb::ScanRequest next;
  next.set_scanner_id(FirstScannerId());
  next.set_number_of_rows(1);
  next.set_next_call_seq(1);

  pb::MultiRequest multi;
  pb::RegionAction& batch = *multi.add_regionaction() = ToRegion<pb::RegionAction>();
  Inputs calls = {CallOf("Get", get), CallOf("Scan", scan) + CallOf("Scan", next)};
  for (const auto type : {pb::MutationProto::INCREMENT, pb::MutationProto::APPEND, pb::MutationProto::DELETE}) {
    auto mutate = ToRegion<pb::MutateRequest>();
    *mutate.mutable_mutation() = *batch.add_action()->mutable_mutation() = MutationOf(type);
    calls.push_back(CallOf("Mutate", mutate) + CallOf("Mutate", mutate));
  }
  batch.set_atomic(true);
  batch.mutable_condition()->set_row("a");
  *batch.mutable_condition()->mutable_filter() = scan.scan().filter();
  calls.push_back(CallOf("Multi", multi));
  batch.clear_atomic();
  batch.clear_condition();
  *batch.add_action()->mutable_get() = get.get();
  calls.push_back(CallOf("Multi", multi));

  pb::ReplicateWALEntryRequest replicate;
  for (const int cells : {4, 2}) {
    pb::WALEntry& entry = *replicate.add_entry();
    entry.mutable_key()->set_table_name("t");
    entry.set_associated_cell_count(cells);
  }
  calls.push_back(CallOf("Replicate", replicate, SampleBlock("a") + SampleBlock("ab")));
  return calls;
}

Inputs Seeds() {
  pb::Cursor small;
  small.set_row("row");
  const std::string echoes = CallOf("OnLoop", small, "cells") + ToBigEndian(-1) + CallOf("OnWorker", small, "cells");
  Inputs seeds = {Choices(1) + "Regist", Choices(1) + "Securi" + Greeting(kEchoService, "").substr(1) + echoes,
                  Greeting(kEchoService, "", "Q" + AfterItsLength("token")) + echoes,
                  Greeting(kEchoService, kKeyValueCodec) + echoes + CallOf("None", small),
                  Greeting(kEchoService, "") + CallOf("OnLoop", small, std::string(kMaxRequestBytes, 'x')) + echoes};
  for (const auto& [name, compressor] : HadoopCellCompressors()) {
    Buffer cells;
    compressor.compress(SampleBlock(), cells);
    seeds.push_back(Greeting(kEchoService, kKeyValueCodec, "P", name) + CallOf("OnLoop", small, cells.view()));
  }

  auto put = ToRegion<pb::MutateRequest>();
  put.mutable_mutation()->set_row("a");
  put.mutable_mutation()->set_mutate_type(pb::MutationProto::PUT);
  put.mutable_mutation()->set_associated_cell_count(4);
  for (const std::string& calls : ClientCalls()) {
    for (const std::string_view codec : {kKeyValueCodec, std::string_view()}) {
      seeds.push_back(Greeting(kClientService, codec) + CallOf("Mutate", put, SampleBlock("a")) + calls);
    }
  }
  return seeds;
}

}  // namespace

const Target kRpc{"rpc", Run, Seeds};

}  // namespace kasatka::fuzz
