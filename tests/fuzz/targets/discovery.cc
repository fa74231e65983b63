// What a client sends to the port on which we answer as ZooKeeper.

#include "coordination/discovery.h"

#include "base/byte_reader.h"
#include "fuzz/support/conversation.h"
#include "fuzz/support/target.h"
#include "rpc/framing.h"

namespace kasatka::fuzz {
namespace {

Transcript Talk(std::string_view bytes, size_t piece_bytes) {
  ZnodeTree tree(1'700'000'000'000);
  Must(tree.Publish("/hbase/master", "data"));
  Must(tree.Publish("/hbase/rs/a", ""));
  DiscoveryEndpoint endpoint(tree);
  ManualExecutor no_workers;
  return Converse(std::bind_front(&DiscoveryEndpoint::NewConversation, &endpoint), bytes, piece_bytes, no_workers);
}

void Run(std::string_view input) {
  const size_t piece_bytes = 1 + Choose(input, 256);
  const Transcript transcript = Talk(input, SIZE_MAX);
  Require(Talk(input, piece_bytes) == transcript, "it does not matter in what pieces the bytes arrive");
  if (input.starts_with("ruok")) return Require(transcript.sent == "imok", "ruok is answered");

  ByteReader requests(input);
  ByteReader replies(transcript.sent);
  for (bool first = true; !replies.empty(); first = false) {
    const std::string_view request = requests.Bytes(requests.BigEndian<uint32_t>());
    const std::string_view reply = replies.Bytes(replies.BigEndian<uint32_t>());
    Require(requests.ok() && replies.ok() && reply.size() >= 16, "each reply is whole, and has a request");
    Require(first || request.size() < 4 || reply.starts_with(request.substr(0, 4)), "replies come in order");
  }
  requests.Bytes(requests.BigEndian<uint32_t>());
  Require(transcript.closed || !requests.ok(), "each whole request is answered");
}

Inputs Seeds() {
  const auto connect = [](int64_t session) {
    return AfterItsLength(std::string(12, '\0') + ToBigEndian(30'000) + ToBigEndian(session) +
                          AfterItsLength("password") + '\0');
  };
  Inputs seeds = {Choices(1) + "ruok", Choices(1) + connect(7)};
  for (const int32_t operation : {1, 3, 4, 8, 9, 11, 12, 100, 101, 105, -11}) {
    seeds.push_back(Choices(operation) + connect(0));
    for (int32_t id = 0; const char* path : {"/hbase", "/hbase/master", "/none"}) {
      seeds.back() += AfterItsLength(ToBigEndian(++id) + ToBigEndian(operation) + AfterItsLength(path) + '\1');
    }
  }
  return seeds;
}

}  // namespace

const Target kDiscovery{"discovery", Run, Seeds};

}  // namespace kasatka::fuzz
