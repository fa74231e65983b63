// Cell blocks, and what becomes of their cells: as mutations, in the log, and in files of each encoding.

#include "fuzz/support/sample_cells.h"
#include "fuzz/support/server.h"

namespace kasatka::fuzz {
namespace {

constexpr size_t kMutationTypes = 4;

void CheckRoundTrip(const Cells& cells, size_t count) {
  Buffer copied;
  Buffer rebuilt;
  for (Cell cell : cells) {
    --count;
    AppendCell(cell, Tags::kKeep, copied);
    cell.key_value = nullptr;
    AppendCell(cell, Tags::kKeep, rebuilt);
  }
  Require(count == 0, "there are as many cells as were taken");
  Require(rebuilt.view() == copied.view(), "the fields of a cell hold all of its bytes");
}

void Run(std::string_view input) {
  const Config attributes = {{"DATA_BLOCK_ENCODING", std::string(kBlockEncodingNames[Choose(input, 5)])},
                             {"BLOOMFILTER", std::string(kBloomKindNames[Choose(input, 3)])},
                             {"NEW_VERSION_BEHAVIOR", Choose(input, 2) == 0 ? "false" : "true"}};
  std::vector<Mutation> mutations;
  while (!input.empty()) {
    const auto type = static_cast<MutationType>(Choose(input, kMutationTypes));
    const size_t count = Choose(input, 8);
    const std::string_view before = input;
    const StatusOr<Cells> cells = TakeCells(input, count);
    if (!cells.ok()) break;
    Require(cells->bytes().size() + input.size() == before.size(), "the block moves past just the cells taken");
    CheckRoundTrip(*cells, count);
    mutations.push_back({.type = type, .row = count == 0 ? "a" : cells->begin()->row, .cells = *cells});
  }
  if (mutations.empty()) return;

  Server server;
  Must(server.Open(Server::Log::kNone, attributes));
  for (const Mutation& mutation : mutations) std::ignore = server.Write(mutation);
  Server heir(server.Crash());
  Must(heir.Open(Server::Log::kReplay, attributes));
  Require(heir.Contents() == server.Contents(), "the log holds what was written, and nothing that was refused");
  heir.FlushAndCompare();
}

Inputs Seeds() {
  Inputs seeds;
  for (int encoding = 0; encoding < 5; ++encoding) {
    const std::string family = Choices(encoding, encoding, encoding);
    seeds.push_back(family + Choices(MutationType::kPut, 4) + SampleBlock("a") + Choices(MutationType::kPut, 2) +
                    SampleBlock("ab") + Choices(MutationType::kDelete, 3) + SampleBlock("c"));
    seeds.push_back(family + Choices(MutationType::kIncrement, 1) + SampleBlock("b").substr(0, 35) +
                    Choices(MutationType::kAppend, 2) + SampleBlock("b") + Choices(MutationType::kDelete, 0));
  }
  return seeds;
}

}  // namespace

const Target kCellBlock{"cell_block", Run, Seeds};

}  // namespace kasatka::fuzz
